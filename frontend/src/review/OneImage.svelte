<!-- @component The queue, one image and its panel, with the keys that work on them. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { ASK_AGAIN_MS } from '../api/read.svelte';
  import Editor from '../editor/Editor.svelte';
  import ReachLine from '../reach/ReachLine.svelte';
  import Legend from './Legend.svelte';
  import NoImage from './NoImage.svelte';
  import Panel from './panel/Panel.svelte';
  import { fetchQuestions } from './queue.svelte';
  import QueueList from './QueueList.svelte';
  import type { Review } from './review.svelte';
  import Toolbar from './Toolbar.svelte';
  import { Tools } from './tools.svelte';
  import Workings from './Workings.svelte';

  const { review }: { review: Review } = $props();
  const tools = untrack(() => new Tools(review));
  const { project, image } = $derived(review);
  const round = $derived(project.summary.round?.number);
  const imageCount = $derived(project.summary.images);
  let listedRound = untrack(() => round);

  $effect(() => {
    void [review.label, review.byGain, imageCount];
    const newRound = round !== listedRound;
    listedRound = round;
    untrack(() => review.refresh(newRound));
  });
  $effect(() => review.settle());
  $effect(() => {
    const { queue } = review;
    if (!queue.preparing) return;
    const timer = setInterval(async () => {
      const { data } = await fetchQuestions(project.name, { limit: 1 });
      if (data && review.queue === queue) void review.refresh(true);
    }, 2 * ASK_AGAIN_MS);
    return () => clearInterval(timer);
  });
</script>

<QueueList {review} />
<main>
  {#if image}
    <Toolbar {image} {review} {tools} />
    {#key image.id}<Editor {image} {review} {tools} />{/key}
    <Legend {review} />
  {:else}
    <NoImage {review} />
  {/if}
</main>
<aside aria-label="This image">
  {#if image}{#key image.id}<Panel {image} {review} {tools} />{/key}{/if}
  <div><ReachLine {review} /></div>
</aside>

<Workings {review} {tools} />

<style>
  div {
    margin-top: auto;
    border-top: 1px solid var(--line);
  }
  div:empty {
    display: none;
  }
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
