<!-- @component The cells on a canvas. A change of level is animated. -->
<script lang="ts">
  import { easeCubicInOut } from 'd3-ease';
  import { onDestroy, untrack } from 'svelte';
  import { prefersReducedMotion } from 'svelte/motion';
  import { type Box, overlap, type Size } from '../editor/geometry';
  import { boxOf, passage, PICTURE_CELL, type Scene } from './frame';
  import type { Gallery } from './gallery.svelte';
  import { type Cell, faceOf } from './level';
  import { paintPicture, paintTile, penOf } from './paint';
  import { livePalette } from './palette';
  import { Pixels } from './pixels';

  interface Props {
    scene: Scene;
    stage: Size;
    gallery: Gallery;
    moving?: boolean;
  }

  let { scene, stage, gallery, moving = $bindable(false) }: Props = $props();

  const PASSAGE_MS = 450;

  let canvas: HTMLCanvasElement;
  let pen: CanvasRenderingContext2D | undefined;
  let last: Scene | undefined;
  let request = 0;

  const palette = $derived(livePalette());
  const pictured = $derived(
    scene.frame.side >= PICTURE_CELL ? scene.level.cells.map((cell) => faceOf(cell).id) : [],
  );
  const cards = $derived(pictured.flatMap((id) => gallery.cards.get(id) ?? []));
  const pixels = new Pixels((id) => {
    const cell = scene.level.members.get(id)?.cell;
    if (!cell || !pen || moving) return;
    const box = boxOf(scene.frame, cell);
    pen.clearRect(box[0], box[1], scene.frame.side, scene.frame.side);
    paint(scene, cell, box, false);
  });

  function paint({ level, frame }: Scene, cell: Cell, box: Box, plain: boolean) {
    if (!pen) return;
    const face = faceOf(cell);
    const large = frame.side >= PICTURE_CELL;
    // A large tile only waits for its picture, and would shout in full colour.
    const strength = large ? 0 : level.strength(face);
    const look = { state: face.state, buried: cell.buried > 0, strength };
    const card = large ? gallery.cards.get(face.id) : undefined;
    const loaded = card && pixels.of(card);
    if (card && loaded) paintPicture(pen, box, look, { card, pixels: loaded }, palette, plain);
    else paintTile(pen, box, look, palette, plain);
  }

  function rest() {
    pen = penOf(canvas, stage.width, stage.height);
    for (const cell of scene.level.cells) paint(scene, cell, boxOf(scene.frame, cell), false);
  }

  function travel(from: Scene) {
    const layersAt = prefersReducedMotion.current ? undefined : passage(from, scene);
    const started = performance.now();
    const draw = () => {
      const moment = (performance.now() - started) / PASSAGE_MS;
      moving = layersAt !== undefined && moment < 1;
      if (!layersAt || !moving || !(pen = penOf(canvas, stage.width, stage.height))) return;
      for (const layer of layersAt(easeCubicInOut(moment))) {
        pen.globalAlpha = layer.opacity;
        for (const cell of layer.opacity ? layer.level.cells : []) {
          const box = layer.place(cell);
          if (overlap(box, [0, 0, stage.width, stage.height])) paint(layer, cell, box, true);
        }
      }
      pen.globalAlpha = 1;
      request = requestAnimationFrame(draw);
    };
    cancelAnimationFrame(request);
    draw();
  }

  $effect(() => gallery.want('cells', pictured));
  $effect(() => pixels.want(cards, scene.frame.side));
  $effect(() => {
    const from = last;
    last = scene;
    if (from && from.level.data.key !== scene.level.data.key) untrack(() => travel(from));
    if (!moving) rest();
  });

  onDestroy(() => {
    cancelAnimationFrame(request);
    gallery.want('cells', []);
    pixels.want([], 0);
    pen = undefined;
  });
</script>

<canvas bind:this={canvas}></canvas>

<style>
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
  }
</style>
