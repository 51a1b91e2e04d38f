<!-- @component What the true boxes (rows) were taken for (columns). A cell opens its images. -->
<script lang="ts">
  import { format } from 'd3-format';
  import { tip } from '../ui/tooltip.svelte';
  import { count } from '../ui/words';
  import Legend from './Legend.svelte';
  import { describe, layOutMatrix } from './matrix';
  import { rove } from './rove';
  import type { Axis, Diagnosis } from './types';

  interface Props {
    diagnosis: Diagnosis;
    labelName: (id: number) => string;
    opened: string | undefined;
    onopen: (key: string | undefined) => void;
  }

  const { diagnosis, labelName, opened, onopen }: Props = $props();
  const rows = $derived(layOutMatrix(diagnosis));
  const cells = $derived(rows.flatMap((row) => row.cells));
  const entrance = $derived(cells.find((cell) => cell.key === opened) ?? cells[0]);
  const short = (number: number) =>
    number < 1000 ? number : format(number < 1e4 ? '.2~s' : '.0s')(number);
  const name = (axis: Axis, none: string) =>
    axis === 'none' ? none : axis === 'other' ? 'Other labels' : labelName(axis);
</script>

<table
  class="figure"
  aria-label="Confusions"
  style:--columns={rows.length}
  {@attach rove(rows.length)}
>
  <thead>
    <tr>
      <td class="quiet">Detected as →<br />True label ↓</td>
      {#each diagnosis.axis as axis (axis)}
        {const text = $derived(name(axis, 'Not detected'))}
        <th scope="col" class={{ quiet: typeof axis === 'string' }}>
          <span class="clipped" title={text}>{text}</span>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as row (row.axis)}
      {const text = $derived(name(row.axis, 'No true box'))}
      <tr>
        <th scope="row" class={['clipped', { quiet: typeof row.axis === 'string' }]} title={text}>
          {text}
        </th>
        {#each row.cells as cell (cell.key)}
          {const counts = $derived(typeof cell.true === 'number' || typeof cell.found === 'number')}
          {const title = $derived(counts ? describe(cell, labelName) : 'Not counted here')}
          <td>
            <button
              class={{ right: cell.right, void: !counts }}
              style:--strength={cell.strength}
              tabindex={cell === entrance ? 0 : -1}
              aria-label="{title}: {count(cell.count)}"
              aria-pressed={cell.key === opened}
              aria-disabled={!cell.count}
              data-rove
              onclick={() => cell.count && onopen(cell.key === opened ? undefined : cell.key)}
              {@attach tip(() =>
                counts ? { title, figures: [['Boxes', count(cell.count)]] } : undefined,
              )}
            >
              {cell.count ? short(cell.count) : ''}
            </button>
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>
<Legend
  samples={[
    {
      name: 'Right',
      shape: 'block',
      colour: 'color-mix(in srgb, var(--accent-fill) 50%, var(--panel))',
    },
    {
      name: 'Wrong',
      shape: 'block',
      colour: 'color-mix(in srgb, var(--warning-fill) 50%, var(--panel))',
    },
  ]}
/>

<style>
  table {
    width: min(100%, 104px + var(--columns) * 48px);
    table-layout: fixed;
    border-spacing: 2px;
    font-size: var(--small);
  }
  td,
  th {
    padding: 0;
    font-weight: 400;
  }
  thead td {
    width: 92px;
    padding-right: 4px;
    line-height: 16px;
    text-align: right;
  }
  thead tr > * {
    vertical-align: bottom;
  }
  thead span {
    display: inline-block;
    max-height: 84px;
    padding-top: 4px;
    vertical-align: bottom;
    writing-mode: vertical-rl;
    rotate: 180deg;
  }
  tbody th {
    padding-right: 4px;
    text-align: right;
  }
  button {
    display: block;
    width: 100%;
    height: 26px;
    border-radius: 3px;
    font-size: 10px;
    letter-spacing: -0.03em;
    text-align: center;
    background: color-mix(
      in srgb,
      var(--fill, var(--warning-fill)) calc(8% + 47% * var(--strength)),
      var(--panel)
    );
  }
  .right {
    --fill: var(--accent-fill);
  }
  [aria-disabled='true'] {
    cursor: default;
    background: color-mix(in srgb, var(--wash) 60%, var(--panel));
  }
  .void {
    background: none;
  }
  [aria-disabled='false']:hover,
  [aria-pressed='true'] {
    box-shadow: 0 0 0 2px var(--text);
  }
</style>
