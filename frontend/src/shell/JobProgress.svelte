<script lang="ts">
  import Button from '../ui/Button.svelte';
  import { count } from '../ui/words';
  import type { Project } from './project.svelte';

  const { project }: { project: Project } = $props();
  const job = $derived(project.activeJob);
  const tuning = $derived(job?.kind === 'tune');
  const step = $derived.by(() => {
    if (job?.cancel_requested) return 'Stopping';
    return job?.state === 'queued' ? 'Waiting for a worker' : job?.stage || 'Starting';
  });
  const stage = $derived(tuning && !step.startsWith('Tuning') ? `Tuning: ${step}` : step);
  const share = $derived(job?.total ? job.done / job.total : undefined);
  const title = $derived(
    job?.total ? `${stage}: ${count(job.done)} of ${count(job.total)}` : stage,
  );
</script>

{#if job || project.starting}
  <span class="quiet clipped" {title}>{stage}</span>
  <div
    role="progressbar"
    aria-label={tuning ? 'Tuning' : 'Update'}
    aria-valuenow={share === undefined ? undefined : Math.round(share * 100)}
    aria-valuetext={title}
    {title}
  >
    {#key stage}
      <i class={{ waiting: share === undefined }} style:width="{(share ?? 0.3) * 100}%"></i>
    {/key}
  </div>
  <Button
    look="bare"
    aria-label={tuning ? 'Cancel the tuning' : 'Cancel the update'}
    disabled={!job || job.cancel_requested}
    onclick={() => job && project.cancel(job)}
  >
    Cancel
  </Button>
{/if}

<style>
  div {
    flex: none;
    width: clamp(56px, 25vw - 264px, 112px);
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }
  i {
    display: block;
    height: 100%;
    border-radius: inherit;
    background: var(--accent);
    transition: width 400ms linear;
  }
  .waiting {
    animation: sweep 1.4s ease-in-out infinite;
  }
  @keyframes sweep {
    from {
      translate: -100%;
    }
    to {
      translate: 340%;
    }
  }
</style>
