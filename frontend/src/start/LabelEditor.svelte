<!-- @component A project's labels with their counts, and every change to them. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, type Label } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { Point } from '../editor/geometry';
  import { labelColour } from '../labels/colour';
  import { search } from '../labels/search';
  import type { Project } from '../shell/project.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Picker from '../ui/Picker.svelte';
  import { counted } from '../ui/words';
  import AddLabels from './AddLabels.svelte';
  import LabelRow from './LabelRow.svelte';
  import { LabelChanges } from './labels.svelte';
  import MergeDialog from './MergeDialog.svelte';

  const { project, suggested }: { project: Project; suggested: number } = $props();
  const changes = untrack(() => new LabelChanges(project));
  const list = new Read(
    untrack(() => project),
    () => project.summary.labels,
    () =>
      api.GET('/api/projects/{project}/labels', { params: { path: { project: project.name } } }),
  );
  let typed = $state('');
  let merging: { label: Label; at: Point; into?: Label } | undefined = $state.raw();

  const byName = <T extends Label>(labels: T[]) =>
    labels.toSorted((a, b) => a.name.localeCompare(b.name));
</script>

<AddLabels {project} {changes} few={suggested} bind:typed />

<div>
  <Loaded read={list} what="the labels">
    {#snippet children({ labels, gold_images })}
      {const found = $derived(search(byName(labels), typed))}
      {#if labels.length}
        <table>
          <thead class="quiet">
            <tr>
              <th scope="col">{counted(labels.length, 'label')}</th>
              <th scope="col">Boxes</th>
              <th scope="col" title="Images in which all its objects have a box">
                Complete images
              </th>
              <td></td>
            </tr>
          </thead>
          <tbody>
            {#each found.length ? found : byName(labels) as label (label.id)}
              <LabelRow
                {label}
                goldImages={gold_images}
                {changes}
                onmerge={labels.length > 1 ? (at) => (merging = { label, at }) : undefined}
              />
            {/each}
          </tbody>
        </table>
      {:else}
        <p class="quiet empty">No labels yet. Type one, or pick a suggestion.</p>
      {/if}
    {/snippet}
  </Loaded>
</div>
<p class="quiet clipped status" role="status" title={changes.status}>{changes.status}</p>

{#if merging?.into}
  <MergeDialog
    {changes}
    label={merging.label}
    into={merging.into}
    onclose={() => (merging = undefined)}
  />
{:else if merging}
  {const asked = $derived(merging)}
  <Picker
    label="Merge {asked.label.name} into"
    options={byName(project.summary.labels)
      .filter(({ id }) => id !== asked.label.id)
      .map((label) => ({ ...label, colour: labelColour(label.id) }))}
    at={asked.at}
    onpick={(into) => (merging = { ...asked, into })}
    onclose={() => (merging = undefined)}
  />
{/if}

<style>
  div {
    flex: 1;
    min-height: 96px;
    overflow-y: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  thead {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--raised);
  }
  th {
    width: 124px;
    padding: 4px 0;
    font-size: var(--small);
    font-weight: 500;
    text-align: right;
  }
  th:first-child {
    width: auto;
    text-align: left;
  }
  td {
    width: 108px;
  }
  .empty {
    padding: 32px;
    border-top: 1px solid var(--line);
    text-align: center;
  }
  .status {
    flex: none;
    height: 20px;
    margin: -4px 0 -8px;
    font-size: var(--small);
  }
</style>
