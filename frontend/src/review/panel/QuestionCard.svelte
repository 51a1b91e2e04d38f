<!-- @component The question that this image is in the queue for, why, and its answers. -->
<script lang="ts">
  import type { Question } from '../../api/client';
  import LabelName from '../../labels/LabelName.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { percent } from '../../ui/words';
  import { MOTIVES } from '../motives';
  import type { Review } from '../review.svelte';
  import type { Tools } from '../tools.svelte';

  const { question, review, tools }: { question: Question; review: Review; tools: Tools } =
    $props();
  const { label_id: label, confidence } = $derived(question.detection);
  const name = $derived(review.project.labelName(label));
  const mark = $derived(review.asked);
  const key = (letter: string) => (review.inHand ? letter : undefined);
</script>

<section aria-label="Question">
  {#if mark}
    <h2>
      <button title="Select its box" onclick={() => review.select(mark.key)}>
        Does this box show <LabelName id={label} {name} />?
      </button>
    </h2>
    <ul class="quiet" aria-label="Why it is asked">
      {#each question.motives as motive (motive)}
        {const { icon, words, mismatch } = $derived(MOTIVES[motive])}
        <li class={{ mismatch }}><Icon name={icon} size={12} />{words(percent(confidence))}</li>
      {:else}
        <li>An answer adds to the variety of this label’s boxes.</li>
      {/each}
    </ul>
    {#if review.editable}
      <div>
        <Button key={key('C')} onclick={() => tools.confirm(mark, true)}>Right</Button>
        <Button key={key('X')} onclick={() => tools.reject(mark, true)}>Wrong</Button>
        <Button key={key('L')} onclick={() => tools.relabel(mark, true)}>Other label</Button>
        <Button key={key('A')} onclick={() => tools.say('absent', label, true)}>
          Not in this image
        </Button>
      </div>
      <p class="quiet">
        A tight box teaches most. If it is loose, drag a new one, or press <kbd>B</kbd> to snap it.
      </p>
    {/if}
  {:else}
    <p class="answered">
      <Icon name="check" /><span>Answered</span>
      <Button key={review.selected?.open ? 'J' : 'C'} onclick={() => review.moveOn()}>
        Next question
      </Button>
    </p>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: 100%;
    gap: 8px;
    padding: 12px 16px;
    background: color-mix(in oklab, var(--accent-wash) 60%, var(--panel));
  }
  h2 {
    font-size: 15px;
  }
  h2 button {
    max-width: 100%;
  }
  h2 :global(span) {
    max-width: 100%;
    margin-left: 2px;
    vertical-align: bottom;
  }
  h2 :global(b) {
    font-weight: inherit;
  }
  li,
  .answered {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .answered span {
    flex: 1;
    font-weight: 600;
  }
  ul,
  p.quiet {
    font-size: var(--small);
  }
  .mismatch {
    color: var(--mismatch);
  }
  div {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 4px;
  }
  div > :global(button) {
    justify-content: space-between;
  }
</style>
