<!-- @component The AP50 that each kind of error costs. -->
<script lang="ts">
  import { tip } from '../ui/tooltip.svelte';
  import { count, score } from '../ui/words';
  import Legend from './Legend.svelte';
  import type { Detail, ErrorShare } from './types';

  const { round, errors }: { round: Detail; errors: ErrorShare[] } = $props();
  const KINDS = {
    wrong_label: ['Wrong label', 'The box fits an object of another label.'],
    loose_box: [
      'Loose box',
      'The label is right, but the box overlaps too little (IoU 0.1 to 0.5).',
    ],
    both: ['Label and box', 'A loose box on an object of another label.'],
    duplicate: ['Duplicate', 'A second box on an object that was already found.'],
    background: ['Background', 'A box on nothing that has a true box.'],
    missed: ['Missed', 'A true box that no detection comes near, however faint.'],
  } as const;
  const most = $derived(Math.max(1, ...errors.flatMap((one) => [one.cost, one.cost_before ?? 0])));

  function tipOf({ kind, cost, cost_before, count: number }: ErrorShare) {
    const figures: [string, string][] = [['Points of AP50', score(cost)]];
    if (cost_before !== null) figures.push([`In round ${round.base}`, score(cost_before)]);
    figures.push([kind === 'missed' ? 'True boxes' : 'Confident detections', count(number)]);
    return { title: KINDS[kind][0], figures, note: KINDS[kind][1] };
  }
</script>

<ul class="figure">
  {#each errors as error (error.kind)}
    <li {@attach tip(() => tipOf(error))}>
      <button {@attach tip(() => tipOf(error))}>{KINDS[error.kind][0]}</button>
      <span>{score(error.cost)}</span>
      <div>
        <i style:width="{(100 * error.cost) / most}%"></i>
        {#if error.cost_before !== null}<b style:left="{(100 * error.cost_before) / most}%"
          ></b>{/if}
      </div>
    </li>
  {/each}
</ul>
<Legend
  samples={[
    { name: 'Points of AP50 that mending it alone would gain', shape: 'block' },
    errors.some((error) => error.cost_before !== null) && {
      name: `Round ${round.base}`,
      shape: 'tick',
      colour: 'var(--text)',
    },
  ]}
/>

<style>
  li {
    display: grid;
    grid-template-columns: 96px 36px 1fr;
    align-items: center;
    gap: 8px;
    height: 24px;
  }
  button {
    cursor: help;
  }
  span {
    text-align: right;
  }
  div {
    position: relative;
  }
  i {
    display: block;
    height: 8px;
    border-radius: 2px;
    background: var(--accent);
    transition: width 200ms;
  }
  b {
    position: absolute;
    top: -3px;
    width: 2px;
    height: 14px;
    background: var(--text);
    transition: left 200ms;
  }
</style>
