<!-- @component Which flags are listed, and what was done last. -->
<script lang="ts">
  import type { FlagPage } from '../api/client';
  import LabelFilter from '../review/LabelFilter.svelte';
  import type { Review } from '../review/review.svelte';
  import type { Address } from '../shell/address.svelte';
  import Button from '../ui/Button.svelte';
  import { count } from '../ui/words';
  import type { Answers } from './answers.svelte';

  interface Props {
    page?: FlagPage;
    address: Address;
    review: Review;
    answers: Answers;
    onundo: () => void;
  }

  const { page, address, review, answers, onundo }: Props = $props();
  const refused = $derived(review.desk.refusals.length || review.project.refusal);
</script>

{#snippet choice(name: string, flags: 'dismissed' | undefined, number?: number)}
  <Button aria-pressed={address.place.flags === flags} onclick={() => address.go({ flags })}>
    {name}
    {#if number !== undefined}<span class="figure">{count(number)}</span>{/if}
  </Button>
{/snippet}

<div class="bar">
  {@render choice('Open', undefined, page?.open)}
  {@render choice('Dismissed', 'dismissed', page?.dismissed)}
  <LabelFilter {review} />
  <p class="quiet" role="status" aria-label="Last action">
    {#if answers.status}
      <span class="clipped" title={answers.status}>{answers.status}</span>
      {#if answers.unsaved}· Saving{:else if !refused}· Saved{/if}
    {/if}
  </p>
  <Button
    look="bare"
    icon="undo"
    aria-label="Undo"
    title="Undo (Z)"
    disabled={!answers.undoable}
    onclick={onundo}
  />
  <Button
    look="bare"
    icon="redo"
    aria-label="Redo"
    title="Redo (Shift+Z)"
    disabled={!answers.redoable}
    onclick={() => answers.redo()}
  />
</div>

<style>
  .bar {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 8px var(--margin);
    border-bottom: 1px solid var(--line);
  }
  p {
    display: flex;
    flex: 1;
    justify-content: end;
    gap: 4px;
    min-width: 0;
    white-space: nowrap;
  }
</style>
