<!-- @component Follows an import's job, then says what it found. -->
<script lang="ts">
  import { api } from '../api/client';
  import { ASK_AGAIN_MS, Read } from '../api/read.svelte';
  import { formatPlace } from '../shell/place';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { count, counted } from '../ui/words';
  import Refusal from './Refusal.svelte';

  const { job: id, onback }: { job: number; onback: () => void } = $props();
  const EXAMPLES = 3;
  const read = new Read(
    { version: '' },
    () => id,
    (job_id) => api.GET('/api/admin/jobs/{job_id}', { params: { path: { job_id } } }),
  );

  $effect(() => {
    if (read.loading || read.data?.job.finished_at) return;
    const timer = setTimeout(() => read.reload(), ASK_AGAIN_MS);
    return () => clearTimeout(timer);
  });
</script>

<Loaded {read} what="the import">
  {#snippet children({ project, job, error, report })}
    {#if !job.finished_at}
      <p class="figure" role="status">
        {job.waiting || job.stage || 'Starting'}{job.total
          ? `: ${count(job.done)} of ${count(job.total)}`
          : '…'}
      </p>
      <progress aria-label="Import" {...job.total ? { max: job.total, value: job.done } : {}}
      ></progress>
      <p class="quiet">It goes on if you close this.</p>
    {:else}
      {#if report}
        {const { files = [], notes = [], refused = [], labels_added = [] } = $derived(report)}
        <p role="status">
          <strong>Added {counted(report.images_added ?? 0, 'image')}</strong>
          and {counted(labels_added.length, 'label')} to “{project}”.
          {count(report.images_changed ?? 0)} changed, {count(report.images_unchanged ?? 0)} already there.
        </p>
        <ul>
          {#each files as { path, images, captions, boxes } (path)}
            <li>
              <code>{path}</code>
              Captions: {count(captions)}. Boxes: {count(boxes)}. Images: {count(images)}.
            </li>
          {/each}
          {#each [...notes, ...files.flatMap((file) => file.notes)] as note, index (index)}
            <li>
              {note.message} ({count(note.count)})
              <p class="quiet">{note.about.slice(0, EXAMPLES).join(', ')}</p>
            </li>
          {/each}
        </ul>
        <Refusal reason={refused.join('\n')} />
      {:else}
        <Refusal reason={error ?? 'The import was cancelled. What it had stored is kept.'} />
      {/if}
      <footer>
        <Button onclick={onback}>Back</Button>
        {#if report}
          <Button look="primary" onclick={() => location.assign(formatPlace({ project }))}>
            Open the project
          </Button>
        {/if}
      </footer>
    {/if}
  {/snippet}
</Loaded>

<style>
  progress {
    width: 100%;
  }
  li {
    padding: 6px 0;
    border-top: 1px solid var(--line);
  }
  footer {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
</style>
