<!-- @component Whatever went wrong. Each stays until it is mended or dismissed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { watchFailure } from '../account/failure.svelte';
  import { me } from '../account/me.svelte';
  import type { Edits } from '../overview/edits.svelte';
  import type { Vetoes } from '../reach/vetoes.svelte';
  import Refused from '../review/Refused.svelte';
  import type { Review } from '../review/review.svelte';
  import type { Answers } from '../second/answers.svelte';
  import Button from '../ui/Button.svelte';
  import { counted } from '../ui/words';
  import Alert from './Alert.svelte';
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
  const failure = $derived.by(watchFailure(untrack(() => project)));
  let dismissedJob: number | undefined = $state();
</script>

{#if stuck?.failure}
  <Alert
    title="{counted(
      stuck.pending.length,
      stuck === desk.outbox ? 'decision' : 'change',
    )} not saved yet"
    reason="{stuck.failure.message} {stuck === desk.outbox && desk.kept
      ? 'This browser keeps your work, also if you close the tab, and tries again by itself.'
      : 'Keep this tab open: it tries again by itself.'}"
  >
    <Button onclick={() => stuck.retryNow()}>Retry now</Button>
  </Alert>
{:else if project.outage}
  <Alert title="Not connected" reason={project.outage.message} />
{/if}

{#if refused}{#key refused}<Refused {review} refusal={refused} />{/key}{/if}

{#if project.refusal}
  <Alert title="That did not work" reason={project.refusal}>
    <Button onclick={() => (project.refusal = undefined)}>Dismiss</Button>
  </Alert>
{:else if job?.state === 'failed' && job.id !== dismissedJob && me.may('reviewer')}
  <Alert {...failure}>
    {#if job.kind === 'train'}<Button onclick={update}>Try again</Button>{/if}
    <Button onclick={() => (dismissedJob = job.id)}>Dismiss</Button>
  </Alert>
{:else if heldBack && job?.id !== dismissedJob && address.place.screen !== 'rounds'}
  <Alert title="Round {heldBack.number} was held back" reason={heldBack.held_back}>
    <Button
      onclick={() => address.go({ screen: 'rounds', round: heldBack.number, view: undefined })}
    >
      See it in Rounds
    </Button>
    <Button onclick={() => (dismissedJob = job?.id)}>Dismiss</Button>
  </Alert>
{/if}
