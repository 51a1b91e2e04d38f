<!-- @component The cell under the pointer: its ring, its tooltip and, in a small cell, its picture. -->
<script lang="ts">
  import { clamp, type Size } from '../editor/geometry';
  import Thumbnail from '../images/Thumbnail.svelte';
  import { type Tip, tooltip } from '../ui/tooltip.svelte';
  import { boxOf, PICTURE_CELL, type Scene } from './frame';
  import type { Gallery } from './gallery.svelte';
  import { type Cell, faceOf, type Member } from './level';
  import Ring from './Ring.svelte';

  interface Props {
    cell: Cell;
    scene: Scene;
    stage: Size;
    gallery: Gallery;
    describe: (member: Member) => Tip;
  }

  const { cell, scene, stage, gallery, describe }: Props = $props();

  const REST_MS = 70;
  const [WIDTH, GAP] = [160, 8];

  let holder: HTMLElement;
  /** The image on which the pointer has come to rest. Passing over one fetches nothing. */
  let rested: number | undefined = $state();
  const face = $derived(faceOf(cell));
  const box = $derived(boxOf(scene.frame, cell));
  const card = $derived(rested === face.id ? gallery.cards.get(face.id) : undefined);

  $effect(() => {
    const { id } = face;
    const timer = setTimeout(() => gallery.want('peek', [(rested = id)]), REST_MS);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    if (holder.firstElementChild) tooltip.show(holder.firstElementChild, describe(face));
  });
  $effect(() => () => {
    gallery.want('peek', []);
    queueMicrotask(() => tooltip.hide());
  });
</script>

<div bind:this={holder}><Ring {box} kind="hovered" /></div>
{#if card && scene.frame.side < PICTURE_CELL}
  {const scale = $derived(WIDTH / Math.max(card.width, card.height))}
  {const [width, height] = $derived([card.width * scale, card.height * scale])}
  {const above = $derived(box[1] - GAP - height)}
  {const beside = $derived(box[0] - GAP - width < 0 ? box[0] + 330 : box[0] - GAP - width)}
  <figure
    style:left="{clamp(above < 0 ? beside : box[0], 0, stage.width - width)}px"
    style:top="{Math.max(above, 0)}px"
    style:width="{width}px"
    style:height="{height}px"
  >
    <Thumbnail {card} labels={scene.level.data.label_ids ?? undefined} alt="" />
  </figure>
{/if}

<style>
  figure {
    position: absolute;
    border-radius: var(--radius);
    background: var(--stage);
    box-shadow:
      0 0 0 2px var(--raised),
      var(--shadow);
    pointer-events: none;
  }
</style>
