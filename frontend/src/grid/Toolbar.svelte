<!-- @component The levels that lead to this one, what is selected, and the grid's commands. -->
<script lang="ts">
  import MakeSession from '../team/making/MakeSession.svelte';
  import { pickedOffer } from '../team/making/offers';
  import Button from '../ui/Button.svelte';
  import Icon, { type IconName } from '../ui/Icon.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { count, counted } from '../ui/words';
  import type { Grid } from './grid.svelte';
  import { isMismatched, type Level } from './level';

  const { grid, level }: { grid: Grid; level: Level } = $props();

  /** Deeper than this, the levels between the first and the last few are left out. */
  const MOST_CRUMBS = 3;

  const { sizes } = $derived(level.data);
  const depths = $derived(
    [...sizes.keys()].filter(
      (depth) => !depth || depth > sizes.length - MOST_CRUMBS + (grid.selection ? 1 : 0),
    ),
  );
  const mismatched = $derived(
    grid.tour.filter((id) => isMismatched(level.members.get(id) ?? { state: 'unrelated' })).length,
  );
</script>

{#snippet command(icon: IconName, title: string, key: string, run: () => void, enabled: boolean)}
  <Button
    look="bare"
    {icon}
    aria-label={title}
    disabled={!enabled}
    onclick={run}
    {@attach tip(() => ({ title: `${title} (${key})` }))}
  />
{/snippet}

<div class="bar">
  <nav aria-label="Zoom levels">
    {#each depths as depth, index (depth)}
      {#if index}
        <Icon name="right" size={12} />
        {#if depth > (depths[index - 1] ?? 0) + 1}… <Icon name="right" size={12} />{/if}
      {/if}
      {const last = $derived(depth === sizes.length - 1)}
      <button
        class="figure"
        aria-current={last ? 'location' : undefined}
        onclick={() => grid.zoomOut(depth)}
      >
        {last
          ? counted(sizes[depth] ?? 0, 'image')
          : depth
            ? count(sizes[depth] ?? 0)
            : 'Whole row'}
      </button>
    {/each}
  </nav>
  <p class="figure" role="status" aria-label="Selection">
    {#if grid.selection}<strong>{count(grid.tour.length)} selected</strong>{/if}
    <span class={{ red: mismatched }}>
      <Icon name="unequal" size={12} />{count(mismatched)} mismatched
    </span>
  </p>
  {#if grid.selection}
    {@render command('cross', 'Select nothing', 'Escape', () => grid.select(undefined), true)}
  {/if}
  {#if grid.selection || sizes.length > 1}
    {const { project, address } = $derived(grid)}
    {const offer = () => pickedOffer(grid.tour, address.place.label)}
    <MakeSession {project} {address} {offer} of="these images" look="icon" />
  {/if}
  <div class="commands">
    {@render command('left', 'Previous in the grid', 'K', () => grid.step(-1), grid.position > 0)}
    <span class="figure quiet" role="status" aria-label="Place in the grid">
      {grid.position < 0
        ? 'Worst first'
        : `${count(grid.position + 1)} of ${count(grid.tour.length)}`}
    </span>
    {@render command(
      'right',
      'Next in the grid',
      'J',
      () => grid.step(1),
      grid.position < grid.tour.length - 1,
    )}
    <hr />
    {@render command(
      'zoomIn',
      grid.selection ? 'Zoom into the selection' : 'Zoom in',
      '+',
      () => grid.zoomIn(),
      grid.target !== undefined,
    )}
    {@render command('zoomOut', 'Zoom out', '-', () => grid.zoomOut(), sizes.length > 1)}
  </div>
</div>

<style>
  .bar,
  .commands,
  nav,
  p,
  p span {
    display: flex;
    align-items: center;
    gap: 4px;
    white-space: nowrap;
  }
  .bar {
    flex: none;
    flex-wrap: wrap;
    gap: 0 8px;
    min-height: 36px;
    padding: 4px 8px 0;
  }
  nav {
    gap: 0;
    color: var(--quiet);
  }
  nav button {
    height: 28px;
    padding: 0 4px;
    border-radius: var(--radius);
  }
  nav button:hover {
    background: var(--wash);
  }
  nav [aria-current] {
    font-weight: 600;
    color: var(--text);
  }
  p {
    gap: 8px;
    color: var(--quiet);
  }
  strong {
    color: var(--accent);
  }
  .red {
    color: var(--mismatch);
  }
  .commands {
    gap: 2px;
    margin-left: auto;
    font-size: var(--small);
  }
  hr {
    height: 16px;
    margin: 0 4px;
    border: 0;
    border-left: 1px solid var(--line);
  }
</style>
