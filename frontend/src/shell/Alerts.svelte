<!-- @component Whatever went wrong. Each stays until it is mended or dismissed. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import type { Edits } from '../overview/edits.svelte';
  import type { Vetoes } from '../reach/vetoes.svelte';
  import type { Review } from '../review/review.svelte';
  import type { Answers } from '../second/answers.svelte';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import { counted } from '../ui/words';
  import { watchHeldBack } from './heldBack.svelte';

  interface Props {
    review: Review;
    edits: Edits;
    answers: Answers;
    vetoes: Vetoes;
    update: () => void;
  }

  const { review, edits, answers, vetoes, update }: Props = $props();
  const { project, desk, address } = $derived(review);
  const { job } = $derived(project.summary);
  const [refused] = $derived(desk.refusals);
  const stuck = $derived(
    [desk.outbox, edits.outbox, answers.outbox, vetoes.outbox].find((outbox) => outbox.failure),
  );
  const heldBack = $derived.by(watchHeldBack(untrack(() => project)));
  let dismissedJob: number | undefined = $state();
</script>

{#snippet alert(title: string, reason: string | null, actions?: Snippet)}
  <div role="alert">
    <Icon name="warning" />
    <p><strong>{title}.</strong> {reason}</p>
    {@render actions?.()}
  </div>
{/snippet}

{#if stuck?.failure}
  {#snippet actions()}
    <Button onclick={() => stuck.retryNow()}>Retry now</Button>
  {/snippet}
  {@render alert(
    `${counted(stuck.pending.length, stuck === desk.outbox ? 'decision' : 'change')} not saved yet`,
    `${stuck.failure.message} Keep this tab open: it tries again by itself.`,
    actions,
  )}
{:else if project.outage}
  {@render alert('Not connected', project.outage.message)}
{/if}

{#if refused}
  {#snippet actions()}
    {#if refused.image.id !== review.imageId}
      <Button onclick={() => review.open(refused.image.id)}>Open the image</Button>
    {/if}
    <Button onclick={() => (desk.refusals = desk.refusals.slice(1))}>Dismiss</Button>
  {/snippet}
  {@render alert(`A decision on ${refused.image.name} was not saved`, refused.message, actions)}
{/if}

{#if project.refusal}
  {#snippet actions()}
    <Button onclick={() => (project.refusal = undefined)}>Dismiss</Button>
  {/snippet}
  {@render alert('That did not work', project.refusal, actions)}
{:else if job?.state === 'failed' && job.id !== dismissedJob}
  {#snippet actions()}
    {#if job.kind === 'train'}<Button onclick={update}>Try again</Button>{/if}
    <Button onclick={() => (dismissedJob = job.id)}>Dismiss</Button>
  {/snippet}
  {@render alert(job.kind === 'tune' ? 'Tuning failed' : 'The update failed', job.error, actions)}
{:else if heldBack && job?.id !== dismissedJob && address.place.screen !== 'rounds'}
  {#snippet actions()}
    <Button
      onclick={() => address.go({ screen: 'rounds', round: heldBack.number, view: undefined })}
    >
      See it in Rounds
    </Button>
    <Button onclick={() => (dismissedJob = job?.id)}>Dismiss</Button>
  {/snippet}
  {@render alert(`Round ${heldBack.number} was held back`, heldBack.held_back, actions)}
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
    color: var(--warning);
    background: var(--warning-wash);
  }
  p {
    flex: 1;
    padding: 4px 0;
    overflow-wrap: anywhere;
  }
</style>
