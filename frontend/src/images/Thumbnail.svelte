<!-- @component An image with its boxes, as large as fits its parent, with its aspect ratio kept. -->
<script lang="ts">
  import Outline from '../editor/Outline.svelte';
  import { labelColour } from '../labels/colour';
  import { CONFIDENT } from '../review/acts';
  import { marksOf } from '../review/marks';
  import type { Card } from '../review/queue.svelte';

  interface Props {
    card: Card;
    /** Only these labels' boxes are drawn. Without it, all. */
    labels?: readonly number[];
    /** Detections below it are hidden, except those behind a mismatch. */
    threshold?: number;
    alt?: string;
    thickness?: number;
  }

  const { card, labels, threshold = CONFIDENT, alt = card.name, thickness = 1.5 }: Props = $props();
  const marks = $derived(
    marksOf(card, threshold).filter((mark) => labels?.includes(mark.label_id) ?? true),
  );
</script>

<span>
  <img src={card.thumbnail_url} {alt} loading="lazy" decoding="async" draggable="false" />
  <svg viewBox="0 0 {card.width} {card.height}" aria-hidden="true">
    {#each marks as { key, box, label_id, stroke } (key)}
      <Outline {box} {stroke} colour={labelColour(label_id)} {thickness} />
    {/each}
  </svg>
</span>

<style>
  span {
    position: relative;
    display: block;
    width: 100%;
    height: 100%;
    overflow: hidden;
    border-radius: inherit;
  }
  span > * {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
</style>
