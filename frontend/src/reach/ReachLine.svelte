<!-- @component How far the last decision or batch spreads. It asks only in a pause. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Review } from '../review/review.svelte';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import { count } from '../ui/words';
  import { readReach } from './read';
  import { formatScope } from './scope';

  const props: { review: Review } = $props();
  const { project, address, desk } = untrack(() => props.review);
  const PAUSE_MS = 400;
  /** The answer is costly. The more people ask, the longer each must pause. */
  const PAUSE_A_PERSON_MS = 100;
  let decision: number[] | undefined = $state.raw();

  $effect(() => {
    const saved = desk.done.at(-1)?.letters.flatMap(({ saved }) => (saved ? [saved.id] : []));
    decision = undefined;
    if (desk.outbox.pending.length || !saved?.length || !project.summary.round) return;
    const people = untrack(() => project.present.length);
    const pause = Math.max(PAUSE_MS, people * PAUSE_A_PERSON_MS);
    const timer = setTimeout(() => (decision = saved), pause);
    return () => clearTimeout(timer);
  });

  const read = readReach(project, () => decision && { decision, limit: 1 });
  const reach = $derived(decision && !read.stale && read.data?.total ? read.data : undefined);
  const words = $derived.by(() => {
    if (!reach) return '';
    const left = reach.total - reach.vetoed;
    return `That also reaches ${count(left)} similar ${left === 1 ? 'box' : 'boxes'}`;
  });

  function show() {
    const scope = reach ? { decision } : { label: address.place.label };
    if (project.summary.round) address.go({ reach: formatScope(scope) });
  }

  useKeys('Decide', [{ keys: ['V'], does: 'See what decisions reach', run: show }]);
</script>

{#if project.summary.round}
  <div role="status" aria-label="Reach" class={{ quiet: !reach, reaches: reach }}>
    <Button look="bare" icon="spread" key="V" title={words || undefined} onclick={show}>
      <span class="clipped figure">{words || 'See what decisions reach'}</span>
    </Button>
  </div>
{/if}

<style>
  div {
    display: flex;
    flex: none;
    padding: 2px 8px;
    font-size: var(--small);
  }
  .reaches {
    color: var(--accent);
  }
</style>
