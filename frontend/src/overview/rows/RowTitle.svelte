<!-- @component A row's name, which can be changed, its size and its mismatch rate. -->
<script lang="ts">
  import { me } from '../../account/me.svelte';
  import type { ImageRow } from '../../api/client';
  import Icon from '../../ui/Icon.svelte';
  import NameField from '../../ui/NameField.svelte';
  import { tip } from '../../ui/tooltip.svelte';
  import { counted, percent } from '../../ui/words';
  import type { Bench } from '../bench.svelte';
  import type { Edits } from '../edits.svelte';
  import { rowTip } from '../tips';

  interface Props {
    row: ImageRow;
    bench: Bench;
    edits: Edits;
    /** On two lines, to stand beside the pictures. */
    stacked?: boolean;
    onopen?: () => void;
  }

  const { row, bench, edits, stacked = false, onopen }: Props = $props();
  let renaming = $state(false);
  let pencil: HTMLElement | null = $state(null);

  function rename(name?: string) {
    renaming = false;
    if (name === undefined) return;
    const title = name ? `Renamed “${row.name}” to “${name}”` : `Reset the name of “${row.name}”`;
    edits.make(title, { kind: 'rename_row', key: row.key, name });
    bench.showName(row.key, name, 'rows');
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'F2' && me.may('reviewer')) renaming = true;
  }
</script>

<div class={['title', { stacked }]}>
  {#if renaming}
    <NameField name={row.name} ondone={rename} after={() => pencil} />
  {:else if onopen}
    <button
      class="name"
      aria-label="Open {row.name} as a grid"
      onclick={onopen}
      {onkeydown}
      {@attach tip(() => ({ ...rowTip(row), note: 'Click to open it as a grid.' }))}
    >
      <span class="clipped">{row.name}</span>
    </button>
  {:else}
    <h2 class="clipped" {@attach tip(() => rowTip(row))}>{row.name}</h2>
  {/if}
  {#if me.may('reviewer')}
    <button
      bind:this={pencil}
      class="rename quiet"
      aria-label="Rename {row.name}"
      title="Rename (F2)"
      onclick={() => (renaming = true)}
      {onkeydown}
    >
      <Icon name="pencil" size={12} />
    </button>
  {/if}
  <span class="facts quiet figure" {@attach tip(() => rowTip(row))}>
    <span class="size">{counted(row.size, 'image')}</span>
    {#if bench.read.data?.captioned}
      <span class="meter"><i style:width="{row.mismatch_rate * 100}%"></i></span>
      <span class="rate"><Icon name="unequal" size={10} />{percent(row.mismatch_rate)}</span>
    {/if}
  </span>
</div>

<style>
  .title,
  button,
  .facts,
  .rate {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .title {
    flex: 1;
    gap: 2px;
    min-width: 0;
    height: 22px;
  }
  .name:hover {
    text-decoration: underline;
  }
  .name {
    min-width: 0;
    border-radius: 4px;
    font-size: var(--small);
    font-weight: 600;
  }
  .name:hover,
  .rename:hover {
    color: var(--accent);
  }
  .rename {
    padding: 4px;
    border-radius: 4px;
    opacity: 0;
  }
  .title:hover .rename,
  .title:focus-within .rename {
    opacity: 1;
  }
  .facts {
    flex: none;
    margin-left: auto;
    font-size: var(--small);
  }
  .meter {
    width: 40px;
    height: 4px;
    margin-left: 6px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }
  i {
    display: block;
    height: 100%;
    background: var(--mismatch);
    transition: width var(--move);
  }
  .rate {
    justify-content: space-between;
    gap: 0;
    min-width: 42px;
  }
  .stacked {
    display: grid;
    grid-template: 17px 15px / minmax(0, max-content) 1fr;
    gap: 0;
    height: auto;
    padding-right: 8px;
    line-height: 16px;
  }
  .stacked > :global(input) {
    grid-column: span 2;
  }
  .stacked .rename {
    justify-self: start;
    width: 0;
    padding: 0;
    overflow: hidden;
  }
  .stacked:is(:hover, :focus-within) .rename {
    width: auto;
    padding: 2px 0 2px 4px;
  }
  .stacked:has(:global(input)) .rename {
    position: absolute;
    opacity: 0;
  }
  .stacked .facts {
    grid-column: span 2;
    gap: 3px;
    min-width: 0;
    margin: 0;
    font-size: 11px;
    white-space: nowrap;
  }
  .stacked .size {
    margin-right: auto;
  }
  .stacked .meter {
    flex: none;
    width: calc((var(--title-width) - 112px) * 0.6);
    margin: 0;
  }
  .stacked .rate {
    min-width: 36px;
  }
</style>
