<!-- @component Says for a moment what was renamed, moved or pinned, and offers to take it back. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';
  import type { Edits } from './edits.svelte';

  const { edits }: { edits: Edits } = $props();
  const SHOWN_MS = 8000;

  $effect(() => {
    if (!edits.last || edits.outbox.pending.length) return;
    const timer = setTimeout(() => (edits.last = undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  });
</script>

<div role="status" aria-label="Last edit">
  {#if edits.last}
    {const { title, undone } = $derived(edits.last)}
    <p>
      <span class="clipped" {title}>{undone ? `Undone: ${title}` : title}</span>
      <Button look="bare" onclick={() => (undone ? edits.redo() : edits.undo())}>
        {undone ? 'Redo' : 'Undo'}
      </Button>
    </p>
  {/if}
</div>

<style>
  p {
    position: absolute;
    z-index: 2;
    bottom: 44px;
    left: 50%;
    display: flex;
    align-items: center;
    gap: 8px;
    max-width: 60%;
    padding: 4px 4px 4px 12px;
    border-radius: 8px;
    color: var(--accent);
    background: var(--raised);
    box-shadow: var(--shadow);
    translate: -50%;
  }
  span {
    color: var(--text);
  }
</style>
