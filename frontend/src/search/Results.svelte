<!-- @component What a search found. It is an item of a flex column, and fills it. -->
<script lang="ts">
  import type { Review } from '../review/review.svelte';
  import type { ViewProps } from '../shell/view';
  import Found from './Found.svelte';
  import { questionOf } from './question';

  const { project, address, review }: ViewProps & { review: Review } = $props();
  const question = $derived(questionOf(address.place));
</script>

<!-- Another search starts at its top, and never shows the last one's results. -->
{#key JSON.stringify(question)}<Found {project} {address} {review} {question} />{/key}
