<!-- @component One mismatch in plain words, with the answers that settle it. -->
<script lang="ts">
  import type { ImageDetail, Mismatch } from '../../api/client';
  import LabelName from '../../labels/LabelName.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { percent } from '../../ui/words';
  import { keyOf, MISMATCH_KINDS } from '../marks';
  import type { Review } from '../review.svelte';
  import type { Tools } from '../tools.svelte';

  interface Props {
    mismatch: Mismatch;
    image: ImageDetail;
    review: Review;
    tools: Tools;
  }

  const { mismatch, image, review, tools }: Props = $props();
  const label = $derived(mismatch.label_id);
  const kind = $derived(MISMATCH_KINDS[mismatch.kind]);
  const active = $derived(review.mismatch === mismatch);
  const word = $derived(image.extracted.find((one) => one.label_id === label)?.word);
  const own = $derived(review.marks.filter((mark) => mark.open && mark.label_id === label));
  const mark = $derived(own.find((one) => one === review.selected) ?? own[0]);
  const detection = $derived(image.detections.find((one) => keyOf(one) === mark?.key));
  const sure = $derived(detection && percent(detection.confidence));
</script>

<article
  class={{ active }}
  onpointerenter={() => (review.hovered = mark?.key)}
  onpointerleave={() => (review.hovered = undefined)}
>
  <h3>
    <LabelName id={label} name={review.project.labelName(label)} />
    <small><Icon name={kind.icon} size={12} />{kind.words}</small>
  </h3>
  <p class="quiet">
    {#if mismatch.kind === 'not_captioned'}
      The detector is {sure ?? 'fairly'} sure. Is its box right?
    {:else}
      {word ? `A caption says “${word}”.` : 'The captions suggest it.'}
      {sure ? `The best guess has ${sure}.` : 'Is it there?'}
    {/if}
  </p>
  <div>
    {#if mark}
      <Button key={mark === review.selected ? 'C' : undefined} onclick={() => tools.confirm(mark)}>
        Confirm
      </Button>
    {/if}
    {#if mismatch.kind === 'not_detected'}
      <Button
        aria-pressed={tools.drawing?.label === label}
        onclick={() => tools.toggleDrawing(label)}
      >
        Draw it
      </Button>
    {:else if mark}
      <Button key={mark === review.selected ? 'L' : undefined} onclick={() => tools.relabel(mark)}>
        Relabel
      </Button>
    {/if}
    <Button key={active ? 'A' : undefined} onclick={() => tools.say('absent', label)}>
      Not here
    </Button>
  </div>
</article>

<style>
  article {
    padding: 8px 8px 8px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .active {
    border-color: var(--edge);
    background: color-mix(in oklab, var(--wash) 50%, var(--panel));
  }
  h3,
  small,
  div {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  h3 {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0 8px;
  }
  small {
    font-size: var(--small);
    font-weight: 500;
    color: var(--mismatch);
  }
  p {
    margin: 2px 0 8px;
    font-size: var(--small);
    line-height: 18px;
  }
  div {
    flex-wrap: wrap;
    font-size: var(--small);
  }
</style>
