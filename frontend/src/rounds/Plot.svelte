<!-- @component A chart's axes, as wide as its parent. Its children draw the marks. -->
<script lang="ts">
  import { format } from 'd3-format';
  import type { Snippet } from 'svelte';
  import { type Tip, tooltip } from '../ui/tooltip.svelte';
  import { type Axes, type Frame, frameOf } from './frame';

  interface Props {
    label: string;
    axes: Axes;
    height: number;
    xText?: (tick: number) => string;
    /** For lines, which have no marks to point at: the nearest x that has numbers, and those. */
    inspect?: (x: number) => { x: number; tip: Tip } | undefined;
    children: Snippet<[Frame]>;
  }

  const tickText = format(',~g');
  const { label, axes, height, xText = tickText, inspect, children }: Props = $props();
  let width = $state(0);
  let inspected: number | undefined = $state();
  const frame = $derived(frameOf(axes, width, height));

  function onpointermove(event: PointerEvent & { currentTarget: Element }) {
    const { left } = event.currentTarget.getBoundingClientRect();
    const found = inspect?.(frame.x.invert(event.clientX - left));
    inspected = found?.x;
    if (found) tooltip.show(event, found.tip);
  }

  function onpointerleave() {
    if (inspected !== undefined) tooltip.hide();
    inspected = undefined;
  }
</script>

<div bind:clientWidth={width} style:height="{height}px">
  <svg
    {width}
    {height}
    role={inspect ? 'img' : 'group'}
    aria-label={label}
    {onpointermove}
    {onpointerleave}
  >
    <g class="axes figure" aria-hidden="true">
      {#each frame.yTicks as tick (tick)}
        <path d="M{frame.left} {Math.round(frame.y(tick)) + 0.5}H{frame.right}" />
        <text x={frame.left - 6} y={frame.y(tick) + 4} text-anchor="end">{tickText(tick)}</text>
      {/each}
      {#each frame.xTicks as tick (tick)}
        <text x={frame.x(tick)} y={height - 4} text-anchor="middle">{xText(tick)}</text>
      {/each}
      {#if inspected !== undefined}
        <path class="cursor" d="M{frame.x(inspected)} {frame.top}V{frame.bottom}" />
      {/if}
    </g>
    {@render children(frame)}
  </svg>
</div>

<style>
  div {
    position: relative;
  }
  svg {
    position: absolute;
    overflow: visible;
  }
  path {
    stroke: var(--line);
  }
  .cursor {
    stroke: var(--quiet);
  }
  text {
    font-size: 11px;
    fill: var(--quiet);
  }
</style>
