<!-- @component A thumbnail that selects its image, flags its mismatches and has a tooltip. -->
<script lang="ts">
  import type { ImageCard } from '../api/client';
  import { MISMATCH_KINDS, openMismatches } from '../review/marks';
  import type { Review } from '../review/review.svelte';
  import { type Tip, tip } from '../ui/tooltip.svelte';
  import Thumbnail from './Thumbnail.svelte';

  interface Props {
    card: ImageCard;
    review: Review;
    /** The labels whose boxes and mismatches show. Without it, all. */
    labels?: number[];
    /** Tab stops at the first of a list, and arrows lead to the others. */
    first: boolean;
    small?: boolean;
  }

  const { card, review, labels, first, small }: Props = $props();
  const LISTED = 6;
  const open = $derived(openMismatches(card));
  const flagged = $derived(open.some(({ label_id }) => labels?.includes(label_id) ?? true));

  const describe = (): Tip => ({
    title: card.name,
    figures: open
      .slice(0, LISTED)
      .map(({ label_id, kind }) => [
        review.project.labelName(label_id),
        MISMATCH_KINDS[kind].short,
      ]),
    note: card.caption ?? undefined,
  });
</script>

<button
  data-image={card.id}
  aria-current={card.id === review.imageId}
  tabindex={first ? 0 : -1}
  onclick={() => review.open(card.id)}
  {@attach tip(describe)}
>
  <Thumbnail {card} {labels} thickness={small ? 1 : undefined} threshold={review.threshold} />
  {#if flagged}<i role="img" aria-label="Mismatch"></i>{/if}
</button>

<style>
  button {
    position: relative;
    display: block;
    width: 100%;
    height: 100%;
    border-radius: 3px;
    background: var(--stage);
  }
  [aria-current='true'] {
    box-shadow:
      0 0 0 1px var(--panel),
      0 0 0 3px var(--accent);
  }
  i {
    position: absolute;
    top: 0;
    right: 0;
    width: clamp(9px, 16%, 14px);
    aspect-ratio: 1;
    border-top-right-radius: inherit;
    background: var(--mismatch-corner);
  }
</style>
