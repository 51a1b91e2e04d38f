<!-- @component Review's one-image mode inside a session: a batch takes the queue's place. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Editor from '../../editor/Editor.svelte';
  import { Pace } from '../../live/pace';
  import Legend from '../../review/Legend.svelte';
  import NoImage from '../../review/NoImage.svelte';
  import Panel from '../../review/panel/Panel.svelte';
  import { Queue } from '../../review/queue.svelte';
  import type { Review } from '../../review/review.svelte';
  import Toolbar from '../../review/Toolbar.svelte';
  import Workings from '../../review/Workings.svelte';
  import { useKeys } from '../../ui/keys.svelte';
  import BatchList from './BatchList.svelte';
  import NoWork from './NoWork.svelte';
  import { Shift } from './shift.svelte';
  import { SessionTools } from './tools';

  const props: { review: Review; session: number } = $props();
  const { review, session } = untrack(() => ({ ...props }));
  const { project, desk } = review;
  const shift = new Shift(review, session);
  const tools = new SessionTools(shift);
  const LOOK_MS = 10_000;
  const looking = new Pace(LOOK_MS, () => void shift.look());
  const { image } = $derived(review);

  // An image is not the same inside and outside a session, and the queue's questions stay outside.
  $effect.pre(() => {
    untrack(() => {
      desk.forgetAllBut();
      review.queue = new Queue(project.name);
      shift.deal();
    });
    return () => {
      desk.forgetAllBut();
      review.favoured = [];
      shift.leave();
    };
  });
  $effect(() => review.follow(shift.stops));
  $effect(() => {
    const label = shift.goal?.label_id;
    review.favoured = label == null ? [] : [label];
  });
  $effect(() => {
    void [project.teamVersion, project.footing];
    looking.call();
  });

  useKeys('Session', [
    { keys: ['D'], does: 'Done, next', run: ({ repeat }) => void (repeat || tools.finish()) },
    {
      keys: ['S'],
      does: 'Skip the image',
      run: ({ repeat }) => void (repeat || shift.pass('skip')),
    },
  ]);

  function onbeforeunload(event: BeforeUnloadEvent) {
    if (shift.outbox.pending.some(({ kind }) => kind !== 'deal')) event.preventDefault();
  }
</script>

<svelte:window
  {onbeforeunload}
  onpagehide={() => shift.giveBack()}
  ononline={() => shift.outbox.retryNow()}
/>

<BatchList {shift} {tools} />
<main>
  {#if image}
    <Toolbar {image} {review} {tools} />
    {#key image.id}<Editor {image} {review} {tools} />{/key}
    <Legend {review} />
  {:else if review.imageId !== undefined}
    <NoImage {review} />
  {:else}
    <NoWork {shift} />
  {/if}
</main>
<aside aria-label="This image">
  {#if image}{#key image.id}<Panel {image} {review} {tools} />{/key}{/if}
</aside>

<Workings {review} {tools} unlisted={['filter']} />

<style>
  main,
  aside {
    display: flex;
    flex-direction: column;
    border-left: 1px solid var(--line);
  }
  main {
    background: var(--stage);
    container-type: inline-size;
  }
</style>
