<!-- @component The queue, one image and its panel, with the keys that work on them. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Editor from '../editor/Editor.svelte';
  import Legend from './Legend.svelte';
  import NoImage from './NoImage.svelte';
  import Panel from './panel/Panel.svelte';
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
    void [review.label, imageCount];
    const newRound = round !== listedRound;
    listedRound = round;
    untrack(() => review.refresh(newRound));
  });
  $effect(() => review.settle());

  // A clicked button gives up the focus, so that Enter confirms a box and does not click again.
  function onclick(event: MouseEvent) {
    if (event.detail)
      (event.target as Element).closest<HTMLElement>('button, [type=range]')?.blur();
  }
</script>

<svelte:window onclickcapture={onclick} />

<div>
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
  </aside>
</div>

<Workings {review} {tools} />

<style>
  div {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 264px minmax(0, 1fr) clamp(328px, 20vw, 400px);
    min-height: 0;
  }
  @media (width >= 1800px) {
    div {
      grid-template-columns: 22vw minmax(0, 1fr) clamp(328px, 20vw, 400px);
    }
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
