<script lang="ts">
  import { flip } from 'svelte/animate';
  import { prefersReducedMotion } from 'svelte/motion';
  import type { Point } from '../editor/geometry';
  import MakeSession from '../team/making/MakeSession.svelte';
  import { queueOffer } from '../team/making/offers';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import Picker from '../ui/Picker.svelte';
  import { count, counted } from '../ui/words';
  import LabelFilter from './LabelFilter.svelte';
  import Modes from './Modes.svelte';
  import QueueCard from './QueueCard.svelte';
  import type { Review } from './review.svelte';

  const { review }: { review: Review } = $props();
  const { queue, project, desk } = $derived(review);
  const { round, mismatched_images: mismatched, captions } = $derived(project.summary);

  const order = $derived.by(() => {
    if (!round) return 'The most useful to box come first';
    if (queue.preparing) return 'By mismatch while questions are prepared';
    if (queue.asks) return 'Most expected gain first';
    if (!captions) return 'No captions, so no mismatches';
    if (review.label !== undefined) return 'Worst mismatch first';
    return mismatched ? `${count(mismatched)} with a mismatch, worst first` : 'No mismatch is left';
  });

  const noun = $derived(queue.asks ? 'question' : 'image');
  const ORDERS = [
    { name: 'Most expected gain first', order: undefined },
    { name: 'Worst mismatch first', order: 'mismatch' as const },
  ];
  let ordering: Point | undefined = $state();

  function reorder({ order }: (typeof ORDERS)[number]) {
    ordering = undefined;
    if (order !== review.address.place.order)
      review.address.go({ order, image: undefined, box: undefined });
  }

  function offer() {
    const label = project.summary.labels.find(({ id }) => id === review.label);
    return queueOffer(queue.asks, label);
  }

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
  <Modes {review} />
  <header>
    <h2 class="figure">{queue.total === undefined ? 'Images' : counted(queue.total, noun)}</h2>
    <LabelFilter {review} />
    <p class="quiet figure">
      {#if round}
        <button
          title="Change the order"
          aria-haspopup="dialog"
          onclick={(event) => (ordering = below(event.currentTarget))}
        >
          {order}<Icon name="down" size={12} />
        </button>
      {:else}
        {order}
      {/if}
    </p>
    <span>
      <MakeSession {project} address={review.address} {offer} of="this queue" look="icon" />
    </span>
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
{#if ordering}
  <Picker
    label="Order"
    options={ORDERS}
    at={ordering}
    onpick={reorder}
    onclose={() => (ordering = undefined)}
  />
{/if}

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
  header span {
    display: flex;
    grid-area: 2 / 2;
    justify-self: end;
    margin-bottom: -4px;
  }
  header p {
    grid-area: 2 / 1 / auto / span 2;
    margin-right: 24px;
    font-size: var(--small);
  }
  header p button {
    display: flex;
    align-items: center;
    gap: 2px;
    min-height: 24px;
  }
  header p button:hover {
    color: var(--text);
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
