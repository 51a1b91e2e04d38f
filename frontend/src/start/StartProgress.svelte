<!-- @component How far the boxing has come, and whether that is enough to press Update. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { Point } from '../editor/geometry';
  import LabelName from '../labels/LabelName.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { count, counted } from '../ui/words';
  import Steps from './Steps.svelte';

  const { project }: { project: Project } = $props();
  const progress = new Read(
    untrack(() => project),
    () => [project.summary.labels, project.summary.gold_images],
    () => api.GET('/api/projects/{project}/start', { params: { path: { project: project.name } } }),
  );
  const advice = $derived(
    project.activeJob
      ? 'The first detector is being trained. What you box meanwhile goes into the next.'
      : (progress.failure?.message ?? progress.data?.advice),
  );
  let at: Point | undefined = $state.raw();

  function list({ currentTarget }: { currentTarget: HTMLElement }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    at = { x: left, y: bottom + 4 };
  }
</script>

{#snippet bar(done: number, wanted: number)}
  <span class="bar"><i style:width="{100 * Math.min(done / (wanted || 1), 1)}%"></i></span>
{/snippet}

<section aria-label="Progress to a first detector">
  <Steps current={project.activeJob || progress.data?.stage === 'enough' ? 2 : 1} />
  <p class="clipped" role="status" title={advice}>{advice}</p>
  {#if progress.data}
    {const { complete_images, wanted_images, wanted_boxes, labels } = $derived(progress.data)}
    {const ready = $derived(labels.filter(({ boxes }) => boxes >= wanted_boxes).length)}
    <div class="figure" title="Images that are marked complete">
      {@render bar(complete_images, wanted_images)}
      {#if complete_images < wanted_images}{count(complete_images)} of{/if}
      {counted(Math.max(complete_images, wanted_images), 'image')}
    </div>
    <Button look="bare" title="Labels with {wanted_boxes} boxes. Click for each" onclick={list}>
      <div class="figure">
        {@render bar(ready, labels.length)}
        {count(ready)} of {counted(labels.length, 'label')}
      </div>
    </Button>
    {#if at}
      <Dialog label="Boxes of each label" {at} onclose={() => (at = undefined)}>
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls, also from the keyboard.) -->
        <ul tabindex="0" aria-label="Boxes of each label">
          {#each labels as { id, name, boxes } (id)}
            <li class="figure">
              <LabelName {id} {name} />
              {@render bar(boxes, wanted_boxes)}
              <span class="quiet">
                {count(boxes)}{boxes < wanted_boxes ? ` of ${wanted_boxes}` : ''}
              </span>
            </li>
          {/each}
        </ul>
      </Dialog>
    {/if}
  {/if}
</section>

<style>
  section,
  div {
    display: flex;
    flex: none;
    align-items: center;
    gap: 16px;
  }
  section {
    height: 40px;
    padding: 0 8px 0 12px;
    border-bottom: 1px solid var(--line);
  }
  p {
    flex: 1;
    padding-left: 16px;
    border-left: 1px solid var(--line);
  }
  div {
    gap: 8px;
    font-size: var(--small);
    font-weight: 400;
  }
  .bar {
    width: 40px;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--edge);
  }
  i {
    display: block;
    height: 100%;
    background: var(--accent);
    transition: width 200ms;
  }
  ul {
    width: 300px;
    max-height: 60vh;
    padding: 8px 12px;
    overflow-y: auto;
    outline: 0;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto 44px;
    align-items: center;
    gap: 8px;
    height: 24px;
    text-align: right;
  }
</style>
