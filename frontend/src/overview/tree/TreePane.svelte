<!-- @component The tree with its switch, its label search and its legend. -->
<script lang="ts">
  import type { Point } from '../../editor/geometry';
  import { labelColour } from '../../labels/colour';
  import { below } from '../../ui/anchor';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { useKeys } from '../../ui/keys.svelte';
  import Picker from '../../ui/Picker.svelte';
  import type { Bench } from '../bench.svelte';
  import type { Edits } from '../edits.svelte';
  import Heading from '../Heading.svelte';
  import LegendBar from '../LegendBar.svelte';
  import Tree from './Tree.svelte';

  const {
    bench,
    edits,
    onscroll,
  }: { bench: Bench; edits: Edits; onscroll: (top: number) => void } = $props();
  const CUTS = [
    { importance: 'correctness', name: 'Correctness', first: 'that captions give least reliably' },
    { importance: undefined, name: 'Mismatch', first: 'with the most mismatches' },
  ] as const;

  let heading: HTMLElement;
  let at: Point | undefined = $state();
  const captioned = $derived(bench.read.data?.captioned ?? true);
  const find = () => (at = below(heading));

  function onpick({ id }: { id: number }) {
    at = undefined;
    bench.select({ key: `l${id}`, label_id: id });
  }

  useKeys('Label tree', [{ keys: ['F'], does: 'Find a label', run: find }]);
</script>

<section aria-label="Label tree" data-tour="tree">
  <Heading>
    <h2 bind:this={heading}>Labels</h2>
    <span class="find">
      <Button
        look="bare"
        icon="search"
        aria-label="Find a label"
        title="Find a label (F)"
        onclick={find}
      />
    </span>
    {#if captioned}
      <div role="group" aria-label="Open the tree by">
        {#each CUTS as { importance, name, first } (name)}
          <button
            aria-pressed={bench.address.place.importance === importance}
            title="Give the room to the labels {first}"
            onclick={() => bench.setImportance(importance)}
          >
            {name}
          </button>
        {/each}
      </div>
    {/if}
  </Heading>
  <Tree {bench} {edits} {onscroll} />
  <LegendBar label="Legend of the tree">
    {#if captioned}
      <li title="The number on a line: its open mismatches">
        <Icon name="unequal" size={10} />Mismatches
      </li>
      <li title="Of the gold images whose captions give the label, the share that show it">
        <i style:background="var(--precision)"></i>Precision
      </li>
      <li title="Of the gold images that show the label, the share whose captions give it">
        <i style:background="var(--recall)"></i>Recall
      </li>
    {/if}
  </LegendBar>
</section>

{#if at}
  <Picker
    label="Find a label"
    options={bench.project.summary.labels
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ id, name }) => ({ id, name, colour: labelColour(id) }))}
    {at}
    {onpick}
    onclose={() => (at = undefined)}
  />
{/if}

<style>
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .find {
    display: flex;
    margin: 0 auto 0 -6px;
  }
  div {
    display: flex;
    margin: 0 -2px 0 -8px;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--wash);
  }
  button {
    padding: 0 6px;
    border-radius: 4px;
    font-size: var(--small);
    color: var(--quiet);
  }
  [aria-pressed='true'] {
    color: var(--text);
    background: var(--raised);
    box-shadow: 0 0 0 1px var(--edge);
  }
  i {
    width: 12px;
    height: 4px;
    border-radius: 2px;
  }
</style>
