<!-- @component A box's line inside an SVG, on a dark track that sets it off from any photograph. -->
<script lang="ts">
  import type { Stroke } from '../review/marks';
  import { type Box, sizeOf } from './geometry';

  interface Props {
    box: Box;
    colour: string;
    stroke: Stroke;
    thickness?: number;
  }

  const { box, colour, stroke, thickness = 2 }: Props = $props();
  const place = $derived({ x: box[0], y: box[1], ...sizeOf(box) });
  const width = $derived(stroke === 'dotted' ? thickness * 1.4 : thickness);
  const dashes = $derived(
    {
      solid: 'none',
      dashed: `${thickness * 3} ${thickness * 3.5}`,
      dotted: `0 ${thickness * 2.8}`,
    }[stroke],
  );
</script>

<rect {...place} class={['edge', { broken: stroke !== 'solid' }]} stroke-width={width + 1} />
<rect {...place} stroke={colour} stroke-width={width} stroke-dasharray={dashes} />

<style>
  rect {
    fill: none;
    stroke-linecap: round;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
  .edge {
    stroke: var(--photo-ink);
    stroke-opacity: var(--edge-opacity, 0.6);
  }
  .broken {
    opacity: 0.65;
  }
</style>
