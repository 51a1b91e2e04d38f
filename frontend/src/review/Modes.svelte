<!-- @component The switch between one image at a time and the wall. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import type { Review } from './review.svelte';

  const { review }: { review: Review } = $props();
  const offered = $derived(!!review.project.summary.round && review.editable);
  const show = (mode?: 'wall') => review.address.go({ mode });

  useKeys('Get around', [
    {
      keys: ['W'],
      does: 'The wall, or one image',
      run: () => offered && show(review.walled ? undefined : 'wall'),
    },
  ]);
</script>

{#if offered}
  <div role="group" aria-label="Mode">
    <Button look="bare" icon="box" aria-pressed={!review.walled} onclick={() => show()}>
      One image
    </Button>
    <Button
      look="bare"
      icon="grid"
      title="Check many crops of one label at once (W)"
      aria-pressed={review.walled}
      onclick={() => show('wall')}
    >
      Wall
    </Button>
  </div>
{/if}

<style>
  div {
    display: grid;
    flex: none;
    grid-template-columns: 1fr 1fr;
    align-items: center;
    gap: 4px;
    height: 44px;
    padding: 0 8px;
    border-bottom: 1px solid var(--line);
  }
</style>
