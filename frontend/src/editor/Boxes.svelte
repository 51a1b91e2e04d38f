<!-- @component The lines of the boxes on the screen, and the handles of the selected one. -->
<script lang="ts">
  import { labelColour } from '../labels/colour';
  import type { Mark } from '../review/marks';
  import { type Box, handlePoint, HANDLES, sizeOf } from './geometry';
  import Outline from './Outline.svelte';

  interface Props {
    /** With boxes in screen pixels, like `fresh`. */
    marks: Mark[];
    selected?: string;
    hovered?: string;
    /** A box that has no label yet. */
    fresh?: Box;
    picture: Box;
  }

  const { marks, selected, hovered, fresh, picture }: Props = $props();
  const HANDLE = 8;
  const held = $derived(marks.find(({ key }) => key === selected));

  const lit = $derived(fresh ?? held?.box);
  const path = ([x0, y0, x1, y1]: Box) => `M${x0} ${y0}H${x1}V${y1}H${x0}Z`;

  function handlesOf(box: Box) {
    const { width, height } = sizeOf(box);
    const roomy = Math.min(width, height) > 4 * HANDLE;
    return HANDLES.filter((handle) => roomy || handle.length === 2);
  }
</script>

<svg aria-hidden="true">
  {#if lit}<path class="shade" d={path(picture) + path(lit)} />{/if}
  {#each marks.toReversed() as { key, box, label_id, stroke } (key)}
    {const colour = $derived(labelColour(label_id))}
    <g class={{ selected: key === selected }}>
      <rect
        x={box[0]}
        y={box[1]}
        {...sizeOf(box)}
        fill={colour}
        fill-opacity={key === hovered && key !== selected ? 0.18 : 0}
      />
      <Outline {box} {colour} {stroke} thickness={key === selected ? 2.5 : 1.75} />
    </g>
  {/each}
  {#if fresh}<Outline box={fresh} colour="white" stroke="solid" />{/if}
</svg>
<svg class="handles" aria-hidden="true">
  {#if held && !fresh}
    {#each handlesOf(held.box) as handle (handle)}
      {const { x, y } = $derived(handlePoint(held.box, handle))}
      <rect
        data-handle={handle}
        x={x - HANDLE / 2}
        y={y - HANDLE / 2}
        width={HANDLE}
        height={HANDLE}
        rx="2"
      />
    {/each}
  {/if}
</svg>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    pointer-events: none;
  }
  .shade {
    fill: var(--photo-ink);
    fill-opacity: 0.22;
    fill-rule: evenodd;
  }
  .selected {
    --edge-opacity: 0.85;
  }
  .handles {
    z-index: 1;
    fill: var(--photo-paper);
    stroke: var(--photo-ink);
  }
</style>
