<!-- @component mAP50 of every round. A line joins a round to its base, if they can be compared. -->
<script lang="ts">
  import { tip } from '../ui/tooltip.svelte';
  import { count, score } from '../ui/words';
  import Card from './Card.svelte';
  import { type Along, layOutHistory, type Scored } from './history';
  import Legend from './Legend.svelte';
  import Plot from './Plot.svelte';
  import { rove } from './rove';
  import type { Entry } from './types';
  import { figuresOf } from './verdict';

  interface Props {
    entries: Entry[];
    along: Along;
    shown: Entry;
    onshow: (round: number) => void;
  }

  const { entries, along, shown, onshow }: Props = $props();
  const { points, links, axes } = $derived(layOutHistory(entries, along));
  const title = $derived(along === 'number' ? 'mAP50 over rounds' : 'mAP50 against decisions');
  const apart = (point: Entry) => point.test_set !== shown.test_set;
  const waits = (point: Entry) => !!point.held_back && !point.current;
  const entrance = $derived(points.find((point) => point.number === shown.number) ?? points[0]);

  const tipOf = (point: Scored) => ({
    title: `Round ${point.number}${point.current ? ', current' : waits(point) ? ', held back' : ''}`,
    figures: [
      ...figuresOf('mAP50', point.map50, point),
      ['Decisions', count(point.decisions)] as [string, string],
    ],
    note: apart(point) ? `Scored on other test boxes than round ${shown.number}.` : undefined,
  });
</script>

<Card {title}>
  {#snippet aside()}
    <Legend
      samples={[
        along === 'number' &&
          points.some((point) => point.interval) && { name: '95% interval', shape: 'whisker' },
        along === 'number' && points.some(waits) && { name: 'held back', shape: 'ring' },
        along !== 'number' &&
          points.some(apart) && { name: 'other test boxes', shape: 'dot', colour: 'var(--quiet)' },
      ]}
    />
  {/snippet}
  <div {@attach rove(1)}>
    <Plot label={title} {axes} height={124}>
      {#snippet children({ x, y })}
        {#each links as { from, to } (to.number)}
          <path
            class={{ apart: apart(to) }}
            d="M{x(from[along])} {y(from.map50)}L{x(to[along])} {y(to.map50)}"
          />
        {/each}
        {#each points as point (point.number)}
          {#if point.interval}
            <path
              class={['whisker', { apart: apart(point) }]}
              d="M{point.interval.map((end) => [x(point[along]), y(end)]).join('L')}"
            />
          {/if}
          <g
            class={{ apart: apart(point), waits: waits(point) }}
            transform="translate({x(point[along])} {y(point.map50)})"
            role="button"
            tabindex={point === entrance ? 0 : -1}
            aria-label="Round {point.number}, mAP50 {score(point.map50)}"
            aria-pressed={point.number === shown.number}
            data-rove
            onclick={() => onshow(point.number)}
            onkeydown={({ key }) => (key === 'Enter' || key === ' ') && onshow(point.number)}
            {@attach tip(() => tipOf(point))}
          >
            <circle class="halo" r="8" />
            <circle r="3.5" />
          </g>
        {/each}
      {/snippet}
    </Plot>
  </div>
</Card>

<style>
  g,
  path,
  circle {
    stroke: currentColor;
    stroke-width: 1.5;
  }
  g,
  path {
    color: var(--accent);
  }
  g {
    cursor: pointer;
    fill: currentColor;
  }
  .apart {
    color: var(--quiet);
  }
  .waits {
    fill: var(--panel);
  }
  .whisker {
    stroke-width: 4;
    opacity: 0.3;
    pointer-events: none;
  }
  .halo {
    fill: transparent;
    stroke-opacity: 0;
  }
  g:hover .halo,
  [aria-pressed='true'] .halo {
    stroke-opacity: 1;
  }
</style>
