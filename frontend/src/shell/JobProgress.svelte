<script lang="ts">
  import { me } from '../account/me.svelte';
  import Button from '../ui/Button.svelte';
  import { count } from '../ui/words';
  import type { Project } from './project.svelte';

  const { project }: { project: Project } = $props();
  const job = $derived(project.activeJob);
  const tuning = $derived(job?.kind === 'tune');
  const NAMES: Record<string, string> = { tune: 'Tuning', import: 'Import' };
  const name = $derived(NAMES[job?.kind ?? ''] ?? 'Update');
  const step = $derived.by(() => {
    if (job?.cancel_requested) return 'Stopping';
    return job?.waiting || job?.stage || 'Starting';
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
    aria-label={name}
    aria-valuenow={share === undefined ? undefined : Math.round(share * 100)}
    aria-valuetext={title}
    {title}
  >
    {#key stage}
      <i class={{ waiting: share === undefined }} style:width="{(share ?? 0.3) * 100}%"></i>
    {/key}
  </div>
  {#if me.may('reviewer')}
    <Button
      look="bare"
      aria-label="Cancel the {name.toLowerCase()}"
      disabled={!job || job.cancel_requested}
      onclick={() => job && project.cancel(job)}
    >
      Cancel
    </Button>
  {/if}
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
