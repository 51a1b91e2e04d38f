<!-- @component Each label's AP50 and its change. Choosing one narrows the charts beside it. -->
<script lang="ts">
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { count } from '../ui/words';
  import Card from './Card.svelte';
  import Change from './Change.svelte';
  import { rove } from './rove';
  import { arrange, changeScale, type Order } from './table';
  import type { Detail, LabelResult } from './types';
  import { figuresOf, scoreOrFew, trendOf } from './verdict';

  interface Props {
    round: Detail;
    selected: number | undefined;
    onlabel: (id: number | undefined) => void;
  }

  const { round, selected, onlabel }: Props = $props();
  const HEADS = { name: 'Label', boxes: 'Boxes', ap50: 'AP50', change: 'Change' } as const;
  const compared = $derived(round.labels.some((label) => label.change !== null));
  const columns = $derived((Object.keys(HEADS) as Order['by'][]).slice(0, compared ? 4 : 3));
  let query = $state('');
  let chosen: Order | undefined = $state();
  const order: Order = $derived(
    chosen && columns.includes(chosen.by) ? chosen : { by: 'boxes', descending: true },
  );
  const rows = $derived(arrange(round.labels, query, order));
  const entrance = $derived(rows.find((row) => row.id === selected) ?? rows[0]);
  const place = $derived(changeScale(round.labels));
  let body: HTMLElement | undefined = $state();

  function sort(by: Order['by']) {
    chosen = { by, descending: order.by === by ? !order.descending : by !== 'name' };
    body?.scrollTo({ top: 0 });
  }

  /** Scrolls the table alone: `scrollIntoView` would move the page too. */
  function reveal(row: HTMLElement) {
    const list = row.parentElement;
    const gap = row.offsetTop - (list?.scrollTop ?? 0);
    if (list && (gap < 0 || gap + row.offsetHeight > list.clientHeight))
      list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  const tipOf = (label: LabelResult) => ({
    title: label.name,
    figures: [
      ...figuresOf('AP50', label.ap50, label),
      ['AP, IoU 0.5 to 0.95', scoreOrFew(label.ap)] as [string, string],
    ],
    note: label.boxes < 10 ? 'Too few test boxes for an interval.' : undefined,
  });
</script>

<Card
  title="AP50 by label"
  note={compared
    ? `A change from round ${round.base} is clear (▲ ▼) when its 95% interval, the line, leaves out zero.`
    : 'Choose a label to see its curve, its errors and what it is taken for.'}
>
  {#snippet aside()}
    <input type="search" bind:value={query} placeholder="Find a label" aria-label="Find a label" />
  {/snippet}
  <div class={['table', 'figure', { compared }]} role="table" aria-label="Labels" {@attach rove(1)}>
    <div class="head quiet" role="row">
      {#each columns as by (by)}
        {const sorted = $derived(order.by === by)}
        <div
          class={by}
          role="columnheader"
          aria-sort={sorted ? (order.descending ? 'descending' : 'ascending') : undefined}
        >
          <button onclick={() => sort(by)}>
            {HEADS[by]}{#if sorted}<span aria-hidden="true">
                {order.descending ? '↓' : '↑'}
              </span>{/if}
          </button>
        </div>
      {/each}
    </div>
    <div class="body" role="rowgroup" bind:this={body}>
      {#each rows as label (label.id)}
        {const on = $derived(label.id === selected)}
        <div class={{ on }} role="row" {@attach on && reveal}>
          <div role="rowheader">
            <button
              tabindex={label === entrance ? 0 : -1}
              aria-pressed={on}
              data-rove
              onclick={() => onlabel(on ? undefined : label.id)}
              {@attach tip(() => tipOf(label))}
            >
              <LabelName id={label.id} name={label.name} />
            </button>
          </div>
          <div class="boxes quiet" role="cell">{count(label.boxes)}</div>
          <div class={['measure', { quiet: label.ap50 === null }]} role="cell">
            <span>{scoreOrFew(label.ap50)}</span>
            {#if label.ap50 !== null}
              <i class="track">
                <i style:width="{label.ap50}%" style:background={labelColour(label.id)}></i>
              </i>
            {/if}
          </div>
          {#if compared}
            <div class="measure change" role="cell">
              <span><Change of={label} /></span>
              {#if label.change !== null}
                {const [low, high] = $derived(label.change_interval ?? [])}
                <svg class={trendOf(label)} aria-hidden="true">
                  <line class="zero" x1="50%" x2="50%" y2="28" />
                  {#if low !== undefined && high !== undefined}<line
                      x1="{place(low)}%"
                      x2="{place(high)}%"
                      y1="14"
                      y2="14"
                    />{/if}
                  <circle cx="{place(label.change)}%" cy="14" r="3" />
                </svg>
              {/if}
            </div>
          {/if}
        </div>
      {/each}
    </div>
  </div>
  {#if !rows.length}<p class="quiet">No label has these letters.</p>{/if}
</Card>

<style>
  input {
    width: 160px;
    height: 24px;
    padding: 0 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
  }
  input::placeholder {
    color: var(--quiet);
  }
  .table {
    display: flex;
    flex: 1 1 240px;
    flex-direction: column;
    min-height: 0;
    margin: 0 -8px;
    contain: size;
    --columns: minmax(0, 1fr) 56px minmax(0, 1.4fr);
  }
  .compared {
    --columns: minmax(0, 1.3fr) 52px minmax(0, 0.8fr) minmax(0, 1.2fr);
  }
  .body,
  .head {
    overflow: hidden auto;
    scrollbar-gutter: stable;
  }
  .body {
    position: relative;
  }
  [role='row'] {
    position: relative;
    display: grid;
    flex: none;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 12px;
    height: 28px;
    padding: 0 8px;
  }
  .head {
    border-bottom: 1px solid var(--line);
    font-size: var(--small);
    white-space: nowrap;
  }
  .head .ap50 button,
  .head .change button {
    min-width: 36px;
    text-align: right;
  }
  .head .change button {
    min-width: 52px;
  }
  .head span {
    margin-left: 2px;
  }
  [aria-sort] {
    color: var(--text);
  }
  .body > div {
    border-radius: 4px;
    content-visibility: auto;
  }
  .body > div:hover {
    background: var(--wash);
  }
  .body > div.on {
    background: var(--accent-wash);
  }
  .body button {
    display: flex;
    width: 100%;
    outline: 0;
  }
  .body button::after {
    content: '';
    position: absolute;
    inset: 0;
    border-radius: 4px;
  }
  .body button:focus-visible::after {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .boxes {
    text-align: right;
  }
  .measure {
    display: flex;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }
  .measure > span {
    flex: none;
    min-width: 36px;
    text-align: right;
  }
  .change > span {
    min-width: 52px;
  }
  .track,
  svg {
    flex: 1;
    min-width: 0;
  }
  i {
    display: block;
    height: 6px;
    border-radius: 3px;
    background: var(--wash);
  }
  svg {
    height: 28px;
    fill: currentColor;
    stroke: currentColor;
    color: var(--quiet);
  }
  .better {
    color: var(--accent);
  }
  .worse {
    color: var(--warning);
  }
  .zero {
    stroke: var(--edge);
  }
</style>
