<!-- @component How good the detector is, and how much it has yet to learn. -->
<script lang="ts">
  import type { ProjectSummary } from '../api/client';
  import { change, count, score } from '../ui/words';

  const { summary }: { summary: ProjectSummary } = $props();
  const { round, unlearned_decisions: unlearned } = $derived(summary);
</script>

<div class="quiet figure" role="status" aria-label="Scores">
  {#if round}
    <span>Round <strong>{round.number}</strong></span>
    {#if round.map50 === null}
      <span title="There are too few test boxes for a score. Import more gold images.">
        mAP50 <strong>too few</strong>
      </span>
    {:else}
      <span title="Mean average precision at IoU 0.5 on the test images, in percent">
        mAP50 <strong>{score(round.map50)}</strong>
        {#if round.change !== null}
          <small title="Change from the round that it continued">{change(round.change)}</small>
        {/if}
      </span>
    {/if}
  {:else}
    <span>Not trained yet</span>
  {/if}
  <span title="Decisions made or undone since this round began. Update learns them.">
    <strong>{count(unlearned)}</strong>
    <i>{unlearned === 1 ? 'decision' : 'decisions'}</i> not yet learned
  </span>
</div>

<style>
  div {
    display: flex;
    margin-right: auto;
  }
  span {
    padding: 0 16px;
    border-left: 1px solid var(--line);
  }
  i {
    font-style: normal;
  }
  /* A running job needs the room. */
  @media (width < 1500px) {
    span {
      padding: 0 10px;
    }
    :global(header:has([role='progressbar'])) i {
      display: none;
    }
  }
  strong {
    color: var(--text);
  }
  small {
    margin-left: 2px;
    padding: 1px 6px;
    border-radius: 10px;
    font-size: var(--small);
    font-weight: 500;
    color: var(--text);
    background: var(--wash);
  }
</style>
