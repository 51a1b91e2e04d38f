<!-- @component The validation score at each value that tuning tried for one setting. -->
<script lang="ts">
  import { line } from 'd3-shape';
  import { tip } from '../ui/tooltip.svelte';
  import { score } from '../ui/words';
  import Plot from './Plot.svelte';
  import { layOutTuning } from './tuning';
  import type { TuningCurve } from './types';
  import { plain } from './verdict';

  const { name, curve }: { name: string; curve: TuningCurve } = $props();
  const { marks, axes } = $derived(layOutTuning(curve));

  const tipOf = (mark: (typeof marks)[number]) => ({
    title: `${name} = ${plain(mark.value)}`,
    figures: [
      ['Validation mAP50', score(mark.score)],
      ['Standard error of the difference', score(mark.error)],
    ] as [string, string][],
    note: [mark.chosen && 'Chosen.', mark.before && 'The value before tuning.']
      .filter(Boolean)
      .join(' '),
  });
</script>

<Plot label="Tuning of {name}" {axes} height={88} xText={(at) => plain(marks[at]?.value ?? 0)}>
  {#snippet children({ x, y })}
    <path d={line()(marks.map((mark) => [x(mark.at), y(mark.score)]))} />
    {#each marks as mark (mark.value)}
      <g
        class={{ chosen: mark.chosen }}
        role="img"
        aria-label="{name} {plain(mark.value)}: {score(mark.score)}{mark.chosen ? ', chosen' : ''}"
        {@attach tip(() => tipOf(mark))}
      >
        <path class="whisker" d="M{x(mark.at)} {y(mark.low)}V{y(mark.high)}" />
        <circle
          class={['halo', { before: mark.before }]}
          cx={x(mark.at)}
          cy={y(mark.score)}
          r="7"
        />
        <circle cx={x(mark.at)} cy={y(mark.score)} r={mark.chosen ? 4.5 : 2.5} />
      </g>
    {/each}
  {/snippet}
</Plot>

<style>
  path {
    fill: none;
    stroke: var(--quiet);
  }
  g {
    fill: var(--quiet);
  }
  .chosen {
    fill: var(--accent);
  }
  .whisker {
    stroke-width: 4;
    opacity: 0.3;
  }
  .halo {
    fill: transparent;
  }
  .before {
    stroke: var(--quiet);
    stroke-width: 1.5;
  }
</style>
