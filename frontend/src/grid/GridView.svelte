<!-- @component The open row's images. It is an item of a flex column, and fills it. -->
<script lang="ts">
  import type { Review } from '../review/review.svelte';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import { freeChord, useKeys } from '../ui/keys.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { Grid } from './grid.svelte';
  import Legend from './Legend.svelte';
  import Stage from './Stage.svelte';
  import Toolbar from './Toolbar.svelte';

  const { project, address, review }: ViewProps & { review: Review } = $props();

  // svelte-ignore state_referenced_locally
  const grid = new Grid(project, address);
  let stage: Stage | undefined = $state();

  $effect(() => review.follow(grid.tour.map((id) => ({ id }))));

  /** The editor's keys for the next and previous image also open the first one. */
  function onkeydown(event: KeyboardEvent) {
    const chord = freeChord(event);
    if (chord !== 'J' && chord !== 'K') return;
    event.preventDefault();
    grid.step(chord === 'J' ? 1 : -1);
  }

  useKeys('Grid', [
    { keys: ['Shift+G'], does: 'Go to the cells', run: () => stage?.focus() },
    { keys: ['←', '→', '↑', '↓'], does: 'Open the next cell' },
    { keys: ['Shift+Arrows'], does: 'Select cells' },
    { keys: ['J', 'K'], does: 'Next or previous image, worst first' },
    { keys: ['+', '='], does: 'Zoom in', run: () => grid.zoomIn() },
    { keys: ['-'], does: 'Zoom out', run: () => grid.zoomOut() },
    { keys: ['0'], does: 'Show the whole row', run: () => grid.zoomOut(0) },
    {
      keys: ['W'],
      does: 'Hide or show the worst images',
      run: () => void (grid.showsCallouts = !grid.showsCallouts),
    },
  ]);
</script>

<svelte:document {onkeydown} />

<section aria-label="Grid">
  <Loaded read={grid.read} what="the grid">
    {#if grid.level}
      <Toolbar {grid} level={grid.level} />
      <Stage bind:this={stage} {grid} level={grid.level} />
      <Legend {grid} level={grid.level} pictures={stage?.showsPictures() ?? false} />
    {/if}
    {#snippet actions()}
      {#if grid.trail.steps.length}
        <Button onclick={() => grid.zoomOut(0)}>Show the whole row</Button>
      {:else}
        <Button onclick={() => address.go({ row: undefined, zoom: undefined })}>
          Show all rows
        </Button>
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
