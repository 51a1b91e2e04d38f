<!-- @component Why no image is in view. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { Review } from './review.svelte';

  const { review }: { review: Review } = $props();
  const { project, queue, desk, imageId, label } = $derived(review);
  const failure = $derived(imageId === undefined ? undefined : desk.failures.get(imageId));
</script>

{#if failure && imageId !== undefined}
  <Notice title="The image could not be loaded">
    <p>{failure.message}</p>
    {#if !failure.final}
      <Button onclick={() => desk.load(imageId)}>Try again</Button>
    {:else if queue.cards.length}
      <Button onclick={() => review.stepImage(1)}>Open the next image</Button>
    {/if}
  </Notice>
{:else if queue.failure && imageId === undefined}
  <Notice title="The images could not be listed">
    <p>{queue.failure.message}</p>
    <Button onclick={() => queue.more()}>Try again</Button>
  </Notice>
{:else if queue.total !== 0 || imageId !== undefined}
  <Notice title="Loading the image…" busy />
{:else if queue.asks}
  <Notice
    title="No question is left{label === undefined ? '' : ` on “${project.labelName(label)}”`}"
  >
    <p>The next update learns from your answers and finds more.</p>
    {#if label !== undefined}<Button onclick={() => review.filter()}>Show all labels</Button>{/if}
    <Button onclick={() => review.address.go({ order: 'mismatch' })}>List the images</Button>
  </Notice>
{:else if label !== undefined}
  <Notice title="No image has the label “{project.labelName(label)}”">
    <Button onclick={() => review.filter()}>Show all labels</Button>
  </Notice>
{:else}
  <Notice title="No images to review">
    <p>Test images are never shown here. Add others with</p>
    <p><code>capsight import {project.name} images/ captions.json boxes.json</code></p>
  </Notice>
{/if}
