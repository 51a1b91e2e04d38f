<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ImageDetail } from '../api/client';
  import Button from '../ui/Button.svelte';
  import Icon, { type IconName } from '../ui/Icon.svelte';
  import { counted } from '../ui/words';
  import type { Review } from './review.svelte';
  import type { Tools } from './tools.svelte';

  interface Props {
    image: ImageDetail;
    review: Review;
    tools: Tools;
    /** More buttons, at its end. */
    children?: Snippet;
  }

  const { image, review, tools, children }: Props = $props();
  const { desk, cards, position } = $derived(review);
  const { pending, failure } = $derived(desk.outbox);
  const last = $derived(position === cards.length - 1);
  const saving = $derived(failure ? `${counted(pending.length, 'decision')} unsaved` : 'Saving');
</script>

{#snippet tool(icon: IconName, name: string, key: string, able: unknown, onclick: () => void)}
  <Button look="bare" {icon} aria-label={name} title="{name} ({key})" disabled={!able} {onclick} />
{/snippet}

<div class="bar">
  <div class="steps">
    {@render tool('left', 'Previous image', 'K', position > 0, () => review.stepImage(-1))}
    {@render tool('right', 'Next image', 'J', !last, () => review.stepImage(1))}
  </div>
  <h2 class="clipped" title="{image.name}, {image.width} × {image.height} pixels">{image.name}</h2>
  <div class="status quiet" role="status" aria-label="Last action">
    {#if tools.status}
      <span class="clipped" title={tools.status}>{tools.status}</span>
      {#if pending.length}
        <span class={['state', { failure }]}>· {saving}</span>
      {:else if !desk.refusals.length}
        <span class="state"><Icon name="check" size={14} />Saved</span>
      {/if}
    {/if}
  </div>
  {@render tool('undo', 'Undo', 'Z', desk.done.length, () => tools.undo())}
  {@render tool('redo', 'Redo', 'Shift+Z', desk.undone.length, () => tools.redo())}
  <Button
    icon="add"
    key="N"
    title="Add a box (N), or drag anywhere outside the selected box"
    aria-pressed={!!tools.drawing}
    onclick={() => tools.toggleDrawing(tools.drawing?.label)}
  >
    <span class="verb">Add box</span>
  </Button>
  {@render children?.()}
</div>

<style>
  div,
  .state {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .bar {
    flex: none;
    height: 44px;
    padding: 0 8px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }
  h2 {
    max-width: 30%;
    margin-left: 4px;
    font-weight: 500;
  }
  .status {
    flex: 1;
    justify-content: end;
    gap: 8px;
    min-width: 0;
    padding: 0 8px;
    font-size: var(--small);
  }
  .state {
    flex: none;
    gap: 2px;
  }
  .failure {
    color: var(--warning);
  }
  @container (width < 600px) {
    :global(aside) .bar {
      gap: 0;
    }
    :global(aside) h2 {
      max-width: none;
      margin-left: 8px;
    }
    :global(aside) .verb {
      position: absolute;
      opacity: 0;
      pointer-events: none;
    }
    :global(aside) .status {
      min-width: min-content;
    }
    :global(aside) :is(.steps, .status > .clipped),
    :global(aside) .bar :global(kbd) {
      display: none;
    }
  }
</style>
