<script lang="ts">
  import Outline from '../editor/Outline.svelte';
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import Icon from '../ui/Icon.svelte';
  import { CONFIDENT } from './acts';
  import { keyOf, marksOf, MISMATCH_KINDS, openMismatches } from './marks';
  import type { Card } from './queue.svelte';
  import type { Review } from './review.svelte';

  const { card, review }: { card: Card; review: Review } = $props();
  const nameOf = (label: number) => review.project.labelName(label);
  const current = $derived(card.id === review.imageId);
  const mismatches = $derived(openMismatches(card));
  const asked = $derived(review.queue.questions.get(card.id)?.detection);
  const shown = $derived.by(() => {
    const own = mismatches.find((one) => one.label_id === (asked?.label_id ?? review.label));
    return own ?? (asked ? undefined : mismatches[0]);
  });
  const bearing = $derived(asked?.label_id ?? review.label ?? shown?.label_id);
  // A card holds only the confident detections, until its image is loaded.
  const detections = $derived('revision' in card || !asked ? card.detections : [asked]);
  const marks = $derived(
    marksOf({ ...card, detections }, CONFIDENT, asked && keyOf(asked)).filter(
      (mark) => mark.label_id === (bearing ?? mark.label_id),
    ),
  );
  const waits = $derived(
    marks.every(({ open }) => open) && marks.some(({ key }) => key === (asked && keyOf(asked))),
  );
  const title = $derived(
    [
      card.name,
      ...mismatches.map((one) => `${nameOf(one.label_id)}: ${MISMATCH_KINDS[one.kind].words}`),
    ].join('\n'),
  );

  function keepInView(button: HTMLElement) {
    if (!current) return;
    void review.position;
    if (button.closest('ol')?.contains(document.activeElement))
      button.focus({ preventScroll: true });
    button.scrollIntoView({ block: 'nearest' });
  }
</script>

<button
  {@attach keepInView}
  {title}
  aria-current={current}
  tabindex={current ? 0 : -1}
  onclick={() => review.open(card.id)}
>
  <span class="frame">
    <img src={card.thumbnail_url} alt={card.name} loading="lazy" decoding="async" />
    <svg viewBox="0 0 {card.width} {card.height}" aria-hidden="true">
      {#each marks as { key, box, label_id, stroke } (key)}
        <Outline {box} {stroke} colour={labelColour(label_id)} thickness={1.5} />
      {/each}
    </svg>
  </span>
  <span class="line quiet">
    {#if asked && !waits}
      <Icon name="check" size={12} />Answered
    {:else if shown}
      <span class="chip">
        <Icon name={MISMATCH_KINDS[shown.kind].icon} size={12} />
        <span class="clipped">{nameOf(shown.label_id)}</span>
      </span>
      {#if mismatches.length > 1}<span class="figure">+{mismatches.length - 1}</span>{/if}
    {:else if asked}
      <LabelName id={asked.label_id} name={nameOf(asked.label_id)} />
    {:else if card.gold || card.decided}
      <Icon name="check" size={12} />{card.gold ? 'Gold' : 'Decided'}
    {:else}
      <span class="clipped">{card.name}</span>
    {/if}
  </span>
</button>

<style>
  button {
    display: block;
    width: 100%;
    padding: 4px;
    border-radius: 8px;
    outline-offset: 0;
    scroll-margin: 64px;
  }
  button:hover {
    background: var(--wash);
  }
  button[aria-current='true'] {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1.5px var(--accent);
  }
  .frame {
    position: relative;
    display: block;
    aspect-ratio: 4 / 3;
    overflow: hidden;
    border-radius: 4px;
    background: var(--stage);
  }
  .frame > * {
    position: absolute;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
  .line,
  .chip {
    display: flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
  }
  .line {
    margin-top: 4px;
    font-size: var(--small);
  }
  .chip {
    padding: 0 6px 0 4px;
    border-radius: 4px;
    font-weight: 500;
    color: var(--mismatch);
    background: var(--mismatch-wash);
  }
</style>
