<!-- @component The decisions in force on an image, latest first. Each opens what it reaches. -->
<script lang="ts">
  import type { ImageDetail } from '../api/client';
  import type { Review } from '../review/review.svelte';
  import Section from '../review/panel/Section.svelte';
  import Button from '../ui/Button.svelte';
  import { formatScope } from './scope';

  const { image, review }: { image: ImageDetail; review: Review } = $props();
  const { project, address } = $derived(review);

  /** The kinds that can spread. */
  const VERBS: Record<string, string> = {
    confirm: 'Confirmed',
    add: 'Added',
    adjust: 'Adjusted',
    relabel: 'Relabelled as',
    reject: 'Rejected',
    absent: 'Ruled out',
  };
  const decisions = $derived(image.decisions.filter(({ kind }) => kind in VERBS).toReversed());
</script>

{#if decisions.length && project.summary.round}
  <Section title="Decisions" total={decisions.length}>
    <ul>
      {#each decisions as { id, kind, before, after, label_ids, author } (id)}
        {const label = $derived((after ?? before)?.label_id ?? label_ids[0] ?? -1)}
        {const words = $derived(`${VERBS[kind]} ${project.labelName(label)}`)}
        <li>
          <span class="clipped" title="{words}, by {author}">{words}</span>
          <Button
            look="bare"
            icon="spread"
            aria-label="Reach of: {words}"
            onclick={() => address.go({ reach: formatScope({ decision: [id] }) })}
          >
            Reach
          </Button>
        </li>
      {/each}
    </ul>
  </Section>
{/if}

<style>
  li {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-right: -8px;
  }
</style>
