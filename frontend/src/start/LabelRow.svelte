<script lang="ts">
  import type { LabelUse } from '../api/client';
  import type { Point } from '../editor/geometry';
  import LabelName from '../labels/LabelName.svelte';
  import Button from '../ui/Button.svelte';
  import NameField from '../ui/NameField.svelte';
  import { count, counted } from '../ui/words';
  import type { LabelChanges } from './labels.svelte';

  interface Props {
    label: LabelUse;
    goldImages: number;
    changes: LabelChanges;
    /** Left out if there is no other label. */
    onmerge?: (at: Point) => void;
  }

  const { label, goldImages, changes, onmerge }: Props = $props();
  let renaming = $state(false);
  let row: HTMLElement;
  const unchecked = $derived(goldImages - label.complete_images);

  function renamed(name?: string) {
    renaming = false;
    if (name) void changes.rename(label, name);
  }

  function merge({ currentTarget }: { currentTarget: HTMLElement }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    onmerge?.({ x: left, y: bottom });
  }
</script>

<tr bind:this={row}>
  <th scope="row">
    <div ondblclick={() => (renaming = true)} role="presentation">
      {#if renaming}
        <NameField
          placeholder="Name"
          name={label.name}
          ondone={renamed}
          after={() => row.querySelector('td button')}
        />
      {:else}
        <LabelName id={label.id} name={label.name} />
      {/if}
    </div>
    {#each label.merged as former (former.id)}
      <p class="quiet">
        <span class="clipped" title={former.name}>
          {former.synonyms ? 'also called' : 'includes'}
          {former.name}
        </span>
        <button aria-label="Undo merge of {former.name}" onclick={() => changes.unmerge(former)}>
          Undo merge
        </button>
      </p>
    {/each}
  </th>
  <td class="figure">{count(label.boxes)}</td>
  <td
    class="figure"
    title={unchecked
      ? `Nobody looked for it in ${counted(unchecked, 'gold image')}, so it is neither taught nor scored there`
      : undefined}
  >
    {count(label.complete_images)}
    {#if unchecked}<span class="quiet">of {count(goldImages)}</span>{/if}
  </td>
  <td>
    <Button
      look="bare"
      icon="pencil"
      title="Rename"
      aria-label="Rename {label.name}"
      onclick={() => (renaming = true)}
    /><Button
      look="bare"
      icon="merge"
      title="Merge into another label"
      aria-label="Merge {label.name}"
      disabled={!onmerge}
      onclick={merge}
    /><Button
      look="bare"
      icon="cross"
      title={label.images ? `It is in ${counted(label.images, 'image')}, so it stays` : 'Remove'}
      aria-label="Remove {label.name}"
      disabled={label.images > 0}
      onclick={() => changes.remove(label)}
    />
  </td>
</tr>

<style>
  tr {
    border-top: 1px solid var(--line);
  }
  th,
  td {
    padding: 6px 0;
    vertical-align: top;
    font-weight: 400;
    text-align: left;
  }
  td {
    text-align: right;
    white-space: nowrap;
  }
  td:last-child {
    padding: 2px 0;
    line-height: 0;
  }
  div,
  p {
    display: flex;
    gap: 8px;
  }
  p {
    padding-left: 16px;
    font-size: var(--small);
  }
  p button {
    flex: none;
    min-height: 24px;
    margin: -2px 0;
    color: var(--accent);
  }
  p button:hover {
    text-decoration: underline;
  }
</style>
