<!-- @component What was done last and whether it is saved, with undo and redo. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import { counted } from '../ui/words';
  import type { Desk } from './desk.svelte';

  interface Props {
    desk: Desk;
    status: string;
    onundo: () => void;
    onredo: () => void;
  }

  const { desk, status, onundo, onredo }: Props = $props();
  const { pending, failure } = $derived(desk.outbox);
  const saving = $derived(failure ? `${counted(pending.length, 'decision')} unsaved` : 'Saving');
</script>

<div class="quiet" role="status" aria-label="Last action">
  {#if status}
    <span class="clipped" title={status}>{status}</span>
    {#if pending.length}
      <span class={['state', { failure }]}>· {saving}</span>
    {:else if !desk.refusals.length}
      <span class="state"><Icon name="check" size={14} />Saved</span>
    {/if}
  {/if}
</div>
<Button
  look="bare"
  icon="undo"
  aria-label="Undo"
  title="Undo (Z)"
  disabled={!desk.done.length}
  onclick={onundo}
/>
<Button
  look="bare"
  icon="redo"
  aria-label="Redo"
  title="Redo (Shift+Z)"
  disabled={!desk.undone.length}
  onclick={onredo}
/>

<style>
  div,
  .state {
    display: flex;
    align-items: center;
  }
  div {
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
    :global(aside) div {
      min-width: min-content;
    }
    :global(aside) .clipped {
      display: none;
    }
  }
</style>
