<!-- @component One cell, as the canvas draws it. -->
<script lang="ts">
  import { type Look, paintTile, penOf } from './paint';
  import { livePalette } from './palette';

  const { state, buried = false, strength = 1 }: Pick<Look, 'state'> & Partial<Look> = $props();
  const SIDE = 14;

  function draw(canvas: HTMLCanvasElement) {
    const pen = penOf(canvas, SIDE, SIDE);
    if (pen) paintTile(pen, [0, 0, SIDE + 1, SIDE + 1], { state, buried, strength }, livePalette());
  }
</script>

<canvas {@attach draw} style:width="{SIDE}px" style:height="{SIDE}px" aria-hidden="true"></canvas>

<style>
  canvas {
    display: block;
    flex: none;
  }
</style>
