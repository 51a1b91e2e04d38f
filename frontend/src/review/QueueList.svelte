<script lang="ts">
  import { flip } from 'svelte/animate';
  import { prefersReducedMotion } from 'svelte/motion';
  import Button from '../ui/Button.svelte';
  import { count, counted } from '../ui/words';
  import LabelFilter from './LabelFilter.svelte';
  import QueueCard from './QueueCard.svelte';
  import type { Review } from './review.svelte';

  const { review }: { review: Review } = $props();
  const { queue, project, desk } = $derived(review);
  const { round, mismatched_images: mismatched, captions } = $derived(project.summary);

  const order = $derived.by(() => {
    if (!round) return 'The most useful to box come first';
    if (!captions) return 'No captions, so no mismatches';
    if (review.label !== undefined) return 'Worst mismatch first';
    return mismatched ? `${count(mismatched)} with a mismatch, worst first` : 'No mismatch is left';
  });

  function loadWhenNear(end: HTMLElement) {
    void queue.cards; // Observe afresh after each page, which may not have filled the list.
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && queue.more(),
      { root: end.parentElement, rootMargin: '600px' },
    );
    observer.observe(end);
    return () => observer.disconnect();
  }
</script>

<nav aria-label="Review queue">
  <header>
    <h2 class="figure">{queue.total === undefined ? 'Images' : counted(queue.total, 'image')}</h2>
    <LabelFilter {review} />
    <p class="quiet figure">{order}</p>
  </header>
  <div>
    <ol>
      {#each queue.cards as card (card.id)}
        <li animate:flip={{ duration: prefersReducedMotion.current ? 0 : 200 }}>
          <QueueCard card={desk.images.get(card.id) ?? card} {review} />
        </li>
      {/each}
    </ol>
    {#if queue.failure}
      <p class="end"><Button onclick={() => queue.more()}>Loading failed. Try again</Button></p>
    {:else if !queue.ended}
      <p class="end quiet" {@attach loadWhenNear}>Loading…</p>
    {/if}
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
  }
  header {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 0 12px;
    padding: 8px 8px 8px 12px;
    border-bottom: 1px solid var(--line);
  }
  header p {
    grid-column: span 2;
    font-size: var(--small);
  }
  div {
    flex: 1;
    overflow: hidden auto;
  }
  ol {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(112px, 30%), 1fr));
    padding: 4px;
  }
  li {
    min-width: 0;
  }
  .end {
    padding: 12px;
    text-align: center;
  }
</style>
