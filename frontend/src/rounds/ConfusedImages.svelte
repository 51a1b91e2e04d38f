<!-- @component The test images behind one cell of the confusion matrix. They can only be looked at. -->
<script lang="ts">
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { count } from '../ui/words';
  import Card from './Card.svelte';
  import Legend from './Legend.svelte';
  import { type Cell, describe, keyOf } from './matrix';
  import TestImage from './TestImage.svelte';
  import type { ConfusedImage } from './types';

  interface Props {
    project: Project;
    round: number;
    label: number | undefined;
    cell: Cell | undefined;
    labelName: (id: number) => string;
  }

  const { project, round, label, cell, labelName }: Props = $props();
  const PAGE = 9;
  const subject = $derived([round, label, cell && keyOf(cell)].join());
  /** Another subject starts at its first page. */
  let offset = $derived.by(() => {
    void subject;
    return 0;
  });
  let enlarged: ConfusedImage | undefined = $state.raw();
  // svelte-ignore state_referenced_locally
  const page = new Read(
    project,
    () => cell && { number: round, query: { ...cell, label, offset, limit: PAGE } },
    ({ number, query }) =>
      api.GET('/api/projects/{project}/rounds/{number}/test-images', {
        params: { path: { project: project.name, number }, query },
      }),
  );
</script>

<Card
  title="Test images"
  note="These are only for looking. They cannot be decided on and never reach Review, so that the score stays honest."
>
  {#snippet aside()}
    {#if page.data?.total}
      {const { total } = $derived(page.data)}
      <span class="quiet figure">
        {count(offset + 1)}–{count(Math.min(offset + PAGE, total))} of {count(total)}
      </span>
      <Button
        look="bare"
        icon="left"
        aria-label="Previous images"
        disabled={!offset}
        onclick={() => (offset -= PAGE)}
      />
      <Button
        look="bare"
        icon="right"
        aria-label="Next images"
        disabled={offset + PAGE >= total}
        onclick={() => (offset += PAGE)}
      />
    {/if}
  {/snippet}
  {#if cell}
    <Loaded read={page} what="the images">
      {#snippet children({ items })}
        <p class="subject">{describe(cell, labelName)}</p>
        <ul class="images">
          {#each items as image (image.id)}
            <li>
              <button aria-label="Enlarge {image.name}" onclick={() => (enlarged = image)}>
                <TestImage {image} {labelName} aspect={1} />
              </button>
            </li>
          {:else}
            <li class="quiet">No images.</li>
          {/each}
        </ul>
        {@render legend()}
      {/snippet}
    </Loaded>
  {:else}
    <Notice title="Choose a cell"><p>Its images appear here.</p></Notice>
  {/if}
</Card>

{#snippet legend()}
  <Legend
    samples={[
      { name: 'True box', shape: 'line', colour: 'var(--text)' },
      { name: 'Detection', shape: 'dashes', colour: 'var(--text)' },
    ]}
  />
{/snippet}

{#if enlarged && cell}
  <Dialog label={enlarged.name} onclose={() => (enlarged = undefined)}>
    <div class="large">
      <header>
        <strong class="clipped" title={enlarged.name}>{describe(cell, labelName)}</strong>
        {@render legend()}
        <Button
          look="bare"
          icon="cross"
          aria-label="Close"
          onclick={() => (enlarged = undefined)}
        />
      </header>
      <TestImage image={enlarged} {labelName} />
      <p class="quiet">{enlarged.name} is a test image, and cannot be decided on.</p>
    </div>
  </Dialog>
{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }
  .images {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 8px;
  }
  .images button {
    display: block;
    width: 100%;
    aspect-ratio: 1;
    overflow: hidden;
    border-radius: 4px;
    background: var(--stage);
    cursor: zoom-in;
  }
  .large {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    gap: 8px;
    width: min(80vw, 960px);
    height: min(84vh, 800px);
    padding: 12px 16px;
  }
  header {
    display: flex;
    align-items: center;
    gap: 16px;
  }
  strong {
    flex: 1;
  }
</style>
