<!-- @component The image clusters, one to a row, and their links to the tree. -->
<script lang="ts">
  import type { Review } from '../../review/review.svelte';
  import type { Bench } from '../bench.svelte';
  import type { Edits } from '../edits.svelte';
  import Links from '../links/Links.svelte';
  import { INSET, layOutRows } from './layout';
  import MatrixHeading from './MatrixHeading.svelte';
  import MatrixLegend from './MatrixLegend.svelte';
  import Pictures from './Pictures.svelte';
  import RowTitle from './RowTitle.svelte';

  interface Props {
    bench: Bench;
    edits: Edits;
    review: Review;
    treeTop: number;
  }

  const { bench, edits, review, treeTop }: Props = $props();
  const frame = $state({ width: 0, height: 0 });
  let rowsTop = $state(0);
  const { places, beside } = $derived(layOutRows(frame.width ? bench.rows : [], frame));

  $effect(() => {
    const cards = bench.rows.map((row) => row.representatives.map(({ image }) => image));
    return review.follow(cards.find((row) => row.some(({ id }) => id === review.imageId)) ?? []);
  });

  /** Up and down lead to the same place in the next row. */
  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const row = event.currentTarget;
    const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling };
    const index = [...row.querySelectorAll('button')].indexOf(event.target as HTMLButtonElement);
    const buttons = [...(next[event.key as keyof typeof next]?.querySelectorAll('button') ?? [])];
    if (index < 0 || !(event.key in next)) return;
    (buttons[index] ?? buttons.at(-1))?.focus();
    event.preventDefault();
  }
</script>

<MatrixHeading {bench} />
<div class="matrix">
  <Links {bench} rows={places} {treeTop} {rowsTop} />
  <div
    class="rows"
    data-tour="rows"
    bind:clientWidth={frame.width}
    bind:clientHeight={frame.height}
    onscroll={(event) => (rowsTop = event.currentTarget.scrollTop)}
  >
    {#each bench.rows as row (row.key)}
      {const place = $derived(places.get(row.key))}
      {#if place}
        <!-- svelte-ignore a11y_no_noninteractive_element_interactions (It listens for its buttons.) -->
        <div
          role="group"
          aria-label={row.name}
          data-row={row.key}
          class={[
            'row',
            { beside, lit: bench.lit?.rows.has(row.key), held: bench.held?.rows.has(row.key) },
          ]}
          style:translate="0 {place.y}px"
          style:height="{place.height}px"
          style:padding="0 {INSET}px"
          style:--title-width="{beside}px"
          onpointerenter={() => (bench.hovered = { row: row.key })}
          onpointerleave={() => (bench.hovered = undefined)}
          onfocusin={() => (bench.hovered = { row: row.key })}
          onfocusout={() => queueMicrotask(() => (bench.hovered = undefined))}
          {onkeydown}
        >
          <RowTitle
            {row}
            {bench}
            {edits}
            stacked={!!beside}
            onopen={() => bench.openRow(row.key)}
          />
          <Pictures {row} {review} height={place.pictures} labels={bench.selected?.label_ids} />
        </div>
      {/if}
    {/each}
  </div>
</div>
<MatrixLegend captioned={!!bench.read.data?.captioned} />

<style>
  .matrix {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / clamp(96px, 12%, 280px) minmax(0, 1fr);
    min-height: 0;
  }
  .rows {
    position: relative;
    overflow: hidden auto;
    margin-right: 4px;
  }
  .row {
    position: absolute;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    width: 100%;
    transition: translate var(--move);
  }
  .beside {
    grid-template-columns: var(--title-width) minmax(0, 1fr);
    place-content: center;
    align-items: center;
  }
  /* Lighting a row changes one layer's opacity, so its pictures are not painted again. */
  .row::before {
    content: '';
    position: absolute;
    z-index: -1;
    inset: 0;
    border-radius: var(--radius);
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1px var(--accent);
    opacity: 0;
    will-change: opacity;
  }
  .lit::before {
    opacity: 1;
  }
  .row::after {
    content: '';
    position: absolute;
    inset: 5px auto 5px 0;
    width: 2px;
    border-radius: 1px;
    background: var(--edge);
  }
  .held::after {
    background: var(--accent);
  }
</style>
