<script lang="ts">
  import { tip } from '../ui/tooltip.svelte';
  import { count } from '../ui/words';
  import type { Grid } from './grid.svelte';
  import type { Level, State } from './level';
  import Swatch from './Swatch.svelte';
  import { STATE_WORDS } from './tips';

  const { grid, level }: { grid: Grid; level: Level } = $props();

  const members = $derived([...level.members.values()]);
  const tally = (state: State) => members.filter((member) => member.state === state).length;
  const listed = $derived(
    (Object.keys(STATE_WORDS) as State[]).filter((state) => state !== 'settled' || tally(state)),
  );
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
    <li {@attach tip(() => ({ title: 'The deeper the red, the higher the mismatch score' }))}>
      <i></i>Faint to severe
    </li>
    {#if members.length > level.cells.length}
      <li {@attach tip(() => ({ title: BENEATH }))}>
        <Swatch state="matched" buried />Mismatch beneath
      </li>
    {/if}
  </ul>
  <label {@attach tip(() => ({ title: 'Show the worst images beside small cells (W)' }))}>
    <input type="checkbox" bind:checked={grid.showsCallouts} />Worst images
  </label>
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
