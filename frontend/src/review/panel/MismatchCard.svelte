<!-- @component One mismatch and the answers that settle it. The one in hand is spelled out. -->
<script lang="ts">
  import type { ImageDetail, Mismatch } from '../../api/client';
  import LabelName from '../../labels/LabelName.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon, { type IconName } from '../../ui/Icon.svelte';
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
  const name = $derived(review.project.labelName(label));
  const kind = $derived(MISMATCH_KINDS[mismatch.kind]);
  const active = $derived(review.mismatch === mismatch);
  const word = $derived(image.extracted.find((one) => one.label_id === label)?.word);
  const own = $derived(review.marks.filter((mark) => mark.open && mark.label_id === label));
  const mark = $derived(own.find((one) => one === review.selected) ?? own[0]);
  const held = $derived(mark === review.selected);
  const detection = $derived(image.detections.find((one) => keyOf(one) === mark?.key));
  const sure = $derived(detection && percent(detection.confidence));

  const confirm = () => mark && tools.confirm(mark);
  const draw = () => tools.toggleDrawing(label);
  const deny = () => tools.say('absent', label);
</script>

{#snippet answer(icon: IconName, title: string, onclick: () => void)}
  <Button look="bare" {icon} {title} aria-label="{title}: {name}" {onclick} />
{/snippet}

<article
  class={{ active }}
  onpointerenter={() => (review.hovered = mark?.key)}
  onpointerleave={() => (review.hovered = undefined)}
>
  <header>
    <button disabled={!mark} onclick={() => review.select(mark?.key)}>
      <LabelName id={label} {name} />
      <small title={kind.words}><Icon name={kind.icon} size={12} />{kind.short}</small>
    </button>
    {#if !active && review.editable}
      {#if mark}{@render answer('check', 'Confirm', confirm)}{:else}{@render answer(
          'add',
          'Draw it',
          draw,
        )}{/if}
      {@render answer('absent', 'Not here', deny)}
    {/if}
  </header>
  {#if active}
    <p class="quiet">
      {#if mismatch.kind === 'not_captioned'}
        The detector is {sure ?? 'fairly'} sure of it, but no caption mentions it.
      {:else}
        {word ? `A caption says “${word}”` : 'An earlier detection suggested it'}, but the detector
        {sure ? `gives its best guess ${sure}.` : 'has no box for it.'}
      {/if}
    </p>
    {#if review.editable}
      <div>
        {#if mark}<Button key={held ? 'C' : undefined} onclick={confirm}>Confirm</Button>{/if}
        {#if mismatch.kind === 'not_detected'}
          <Button aria-pressed={tools.drawing?.label === label} onclick={draw}>Draw it</Button>
        {:else if mark}
          <Button key={held ? 'L' : undefined} onclick={() => tools.relabel(mark)}>Relabel</Button>
        {/if}
        {#if !mark}<Button key="P" onclick={() => tools.say('present', label)}>
            It is here
          </Button>{/if}
        <Button key="A" onclick={deny}>Not here</Button>
      </div>
    {/if}
  {/if}
</article>

<style>
  article {
    margin: 0 -8px;
    border-radius: 8px;
  }
  .active {
    margin-block: 4px;
    padding: 4px 0 10px;
    background: color-mix(in oklab, var(--wash) 60%, var(--panel));
    box-shadow: inset 0 0 0 1px var(--line);
  }
  header,
  button,
  small,
  div {
    display: flex;
    align-items: center;
  }
  button {
    flex: 1;
    justify-content: space-between;
    gap: 8px;
    min-width: 0;
    height: 28px;
    padding: 0 8px;
    border-radius: var(--radius);
    opacity: 1;
  }
  small {
    flex: none;
    gap: 4px;
    font-weight: 500;
    color: var(--mismatch);
  }
  small,
  p,
  div {
    font-size: var(--small);
  }
  p {
    margin: 0 8px 8px;
    line-height: 18px;
  }
  div {
    flex-wrap: wrap;
    gap: 4px;
    padding: 0 8px;
  }
</style>
