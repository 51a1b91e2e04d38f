<script lang="ts">
  import { least } from 'd3-array';
  import { format } from 'd3-format';
  import { line } from 'd3-shape';
  import { count } from '../ui/words';
  import Card from './Card.svelte';
  import Legend from './Legend.svelte';
  import { layOutLosses } from './losses';
  import Plot from './Plot.svelte';
  import type { LossCurve } from './types';

  const { phases }: { phases: LossCurve[] } = $props();
  const terms = $derived(layOutLosses(phases));
  const drawn = $derived(terms.some((term) => term.points.length));
  const loss = format('.3~r');
  const spelled = (name: string) => name.replaceAll('_', ' ');
  const colour = (phase: string) => (phase === 'teacher' ? 'var(--quiet)' : 'var(--accent)');

  function inspect(term: (typeof terms)[number], x: number) {
    const point = least(term.points, ({ at }) => Math.abs(at - x));
    if (!point) return;
    const title = `Step ${count(point.step)} of the ${spelled(point.phase)}`;
    const figures: [string, string][] = [[spelled(term.name), loss(point.value)]];
    return { x: point.at, tip: { title, figures } };
  }
</script>

<Card
  title="Losses"
  note={drawn
    ? 'Each term over the training steps, with its final value. α1 weighs the coarse term, and α2 the robust one.'
    : 'This round kept only its final losses. The next update draws their curves.'}
>
  {#snippet aside()}
    {#if drawn}
      <Legend
        samples={phases.map(({ phase }) => ({
          name: spelled(phase),
          shape: 'line',
          colour: colour(phase),
        }))}
      />
    {/if}
  {/snippet}
  <ul class={{ drawn }}>
    {#each terms as term (term.name)}
      <li>
        <p>
          <span class="quiet">{spelled(term.name)}</span>
          <span class="figure">{term.final == null ? '' : loss(term.final)}</span>
        </p>
        {#if term.points.length}
          <Plot
            label="The loss term {spelled(term.name)}"
            axes={term.axes}
            height={96}
            inspect={(x) => inspect(term, x)}
          >
            {#snippet children({ x, y })}
              {#each term.lines as { phase, points } (phase)}
                <path
                  style:stroke={colour(phase)}
                  d={line()(points.map(({ at, value }) => [x(at), y(value)]))}
                />
              {/each}
            {/snippet}
          </Plot>
        {/if}
      </li>
    {/each}
  </ul>
</Card>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 12px 24px;
  }
  .drawn {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
    column-gap: 12px;
  }
  path {
    fill: none;
    stroke-width: 1.5;
    stroke-linejoin: round;
  }
</style>
