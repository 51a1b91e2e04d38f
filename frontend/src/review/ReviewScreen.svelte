<!-- @component Which decision is worth most now: one image at a time, or a wall of crops. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Work from '../team/work/Work.svelte';
  import { Wall } from '../wall/wall.svelte';
  import WallView from '../wall/WallView.svelte';
  import OneImage from './OneImage.svelte';
  import type { Review } from './review.svelte';

  const { review }: { review: Review } = $props();
  const { project, desk, label } = $derived(review);
  const session = $derived(review.address.place.session);
  const labelCount = $derived(project.summary.labels.length);

  // It outlasts a round and a visit to one of its images, and with it what was marked.
  let former: Wall | undefined;
  const wall = $derived.by(() => {
    void [label, labelCount];
    return untrack(() => (former = new Wall(project, desk, label, former?.labels)));
  });

  // A clicked button gives up the focus, so that Enter confirms a box and does not click again.
  function onclick(event: MouseEvent) {
    if (event.detail)
      (event.target as Element).closest<HTMLElement>('button, [type=range]')?.blur();
  }
</script>

<svelte:window onclickcapture={onclick} />

<div>
  {#if session !== undefined}
    {#key session}<Work {review} {session} />{/key}
  {:else if review.walled}
    <WallView {review} {wall} />
  {:else}
    <OneImage {review} />
  {/if}
</div>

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
</style>
