<script lang="ts">
  import StrokeSample from '../review/StrokeSample.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { count } from '../ui/words';
  import type { Grid } from './grid.svelte';
  import type { Level, State } from './level';
  import Swatch from './Swatch.svelte';
  import { STATE_WORDS } from './tips';

  const { grid, level, pictures }: { grid: Grid; level: Level; pictures: boolean } = $props();

  const members = $derived([...level.members.values()]);
  const tally = (state: State) => members.filter((member) => member.state === state).length;
  const listed = $derived(
    (Object.keys(STATE_WORDS) as State[]).filter((state) => state !== 'settled' || tally(state)),
  );
  const STROKES = [
    ['solid', 'Gold', 'A box that a person drew or confirmed'],
    ['dashed', 'Detection', 'A box that the detector proposes'],
    ['dotted', 'Silver', 'A detection that was used for training'],
  ] as const;
  const BENEATH = 'Mismatched images hang beneath this cell. Zoom in to see them';
</script>

<div class="quiet">
  <ul aria-label="Legend of the grid">
    {#each listed as state (state)}
      {const { short, words } = $derived(STATE_WORDS[state])}
      <li {@attach tip(() => ({ title: words, figures: [['Images', count(tally(state))]] }))}>
        <Swatch {state} />{short}
      </li>
    {/each}
    {#if pictures}
      {#each STROKES as [stroke, short, title] (stroke)}
        <li {@attach tip(() => ({ title }))}><StrokeSample {stroke} />{short}</li>
      {/each}
    {:else}
      <li {@attach tip(() => ({ title: 'The deeper the red, the higher the mismatch score' }))}>
        <i></i>Faint to severe
      </li>
    {/if}
    {#if members.length > level.cells.length}
      <li {@attach tip(() => ({ title: BENEATH }))}>
        <Swatch state="matched" buried />Mismatch beneath
      </li>
    {/if}
  </ul>
  {#if !pictures}
    <label {@attach tip(() => ({ title: 'Show the worst images beside small cells (W)' }))}>
      <input type="checkbox" bind:checked={grid.showsCallouts} />Worst images
    </label>
  {/if}
</div>

<style>
  div,
  ul,
  li,
  label {
    display: flex;
    align-items: center;
    gap: 4px;
    white-space: nowrap;
  }
  div {
    flex: none;
    justify-content: space-between;
    padding: 6px 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
  }
  ul {
    flex-wrap: wrap;
    gap: 0 10px;
  }
  i {
    width: 24px;
    height: 14px;
    background: linear-gradient(
      90deg,
      color-mix(in srgb, var(--cell-mismatch) 22%, transparent),
      var(--cell-mismatch)
    );
  }
</style>
