<script lang="ts">
  import { area, line } from 'd3-shape';
  import { clamp } from '../editor/geometry';
  import { score } from '../ui/words';
  import Legend from './Legend.svelte';
  import Plot from './Plot.svelte';
  import type { Detail } from './types';

  interface Props {
    round: Detail;
    /** In percent, at each whole percent of recall. */
    now: number[];
    before: number[] | null;
  }

  const { round, now, before }: Props = $props();

  function inspect(x: number) {
    const recall = clamp(Math.round(x), 0, 100);
    const figures: [string, string][] = [[`Round ${round.number}`, `${score(now[recall] ?? 0)}%`]];
    if (before) figures.push([`Round ${round.base}`, `${score(before[recall] ?? 0)}%`]);
    return { x: recall, tip: { title: `Precision at ${recall}% recall`, figures } };
  }
</script>

<Plot label="Precision against recall" axes={{ x: [0, 100], y: [0, 100] }} height={168} {inspect}>
  {#snippet children({ x, y })}
    {const along = $derived((_: number, recall: number) => x(recall))}
    <path class="under" d={area(along, y(0), (value) => y(value))(now)} />
    {#if before}<path class="before" d={line(along, (value) => y(value))(before)} />{/if}
    <path d={line(along, (value) => y(value))(now)} />
  {/snippet}
</Plot>
<footer>
  <Legend
    samples={[
      { name: `Round ${round.number}`, shape: 'line' },
      !!before && { name: `Round ${round.base}`, shape: 'dashes', colour: 'var(--quiet)' },
    ]}
  />
  <span class="quiet">Precision ↑ against recall →, in %</span>
</footer>

<style>
  path {
    fill: none;
    stroke: var(--accent);
    stroke-width: 2;
    stroke-linejoin: round;
  }
  .under {
    fill: var(--accent);
    stroke: none;
    opacity: 0.08;
  }
  .before {
    stroke: var(--quiet);
    stroke-width: 1.5;
    stroke-dasharray: 4 3;
  }
  footer {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    font-size: var(--small);
  }
</style>
