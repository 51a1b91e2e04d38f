<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ImageDetail } from '../api/client';
  import Button from '../ui/Button.svelte';
  import type { IconName } from '../ui/Icon.svelte';
  import LastAction from './LastAction.svelte';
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
  const last = $derived(position === cards.length - 1);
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
  {#if review.editable}
    <LastAction
      {desk}
      status={tools.status}
      onundo={() => tools.undo()}
      onredo={() => tools.redo()}
    />
    <Button
      icon="snap"
      title="Snap: a click or a rough box becomes a tight box (Shift+B). B snaps the selected box"
      aria-pressed={tools.snap.on}
      onclick={() => tools.snap.toggle()}
    >
      <span class="verb">Snap</span>
    </Button>
    <Button
      icon="add"
      key="N"
      title="Add a box (N), or drag anywhere outside the selected box"
      aria-pressed={!!tools.drawing}
      onclick={() => tools.toggleDrawing(tools.drawing?.label)}
    >
      <span class="verb">Add box</span>
    </Button>
  {:else}
    <p class="quiet" title="Your role in this project is viewer">View only</p>
  {/if}
  {@render children?.()}
</div>

<style>
  div {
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
  p {
    flex: 1;
    padding: 0 8px;
    font-size: var(--small);
    text-align: end;
    white-space: nowrap;
  }
  h2 {
    max-width: 30%;
    margin-left: 4px;
    font-weight: 500;
  }
  @container (width < 600px) {
    :global(aside) .bar {
      gap: 2px;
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
    :global(aside) .steps,
    :global(aside) .bar :global(kbd) {
      display: none;
    }
  }
</style>
