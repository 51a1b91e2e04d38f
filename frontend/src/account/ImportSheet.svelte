<!-- @component Imports from the server's own disks, for an administrator. -->
<script lang="ts">
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Choice from './Choice.svelte';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import ImportOutcome from './ImportOutcome.svelte';
  import { me } from './me.svelte';
  import Sheet from './Sheet.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const SPLITS = {
    usual: 'New ones for training; known ones stay',
    train: 'All for training',
    test: 'All for testing',
  };
  const read = new Read(
    { version: '' },
    () => 'roots',
    () => api.GET('/api/admin/import-roots'),
  );
  let project = $state(me.project);
  let typed = $state('');
  let split: keyof typeof SPLITS = $state('usual');
  let job: number | undefined = $state();

  async function send() {
    const paths = typed.split('\n').flatMap((line) => line.trim() || []);
    const body = { project: project.trim(), paths, split: split === 'usual' ? null : split };
    const { data, error } = await attempt(api.POST('/api/admin/imports', { body }));
    job = data?.job.id;
    return error?.message;
  }
</script>

<Sheet title="Import from the server" width={560} {onclose}>
  <Loaded {read} what="the server’s folders">
    {#snippet children(roots)}
      {#if !roots.length}
        <p class="quiet">
          This server has no folders to import from. Start it with <code>
            CAPSIGHT_IMPORT_ROOTS
          </code>
          set to them, or run <code>capsight import</code> on it.
        </p>
      {:else if job !== undefined}
        <ImportOutcome {job} onback={() => (job = undefined)} />
      {:else}
        <Form action="Import" {send}>
          <Field label="Project" hint="A new name makes a project." first bind:value={project} />
          <label>
            Folders of images and COCO files, one on a line
            <textarea required rows="4" spellcheck="false" bind:value={typed}></textarea>
          </label>
          <p class="quiet">
            Whole paths under
            {#each roots as root, index (root)}{index ? ', ' : ''}<code>{root}</code>{/each}
          </p>
          <Choice
            label="Images"
            options={['usual', 'train', 'test'] as const}
            nameOf={(option) => SPLITS[option]}
            bind:value={split}
          />
        </Form>
      {/if}
    {/snippet}
  </Loaded>
</Sheet>

<style>
  label {
    display: grid;
    gap: 4px;
    font-weight: 500;
  }
  textarea {
    padding: 6px 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    outline-offset: -1px;
    font: inherit;
    font-weight: 400;
    color: inherit;
    background: none;
    resize: vertical;
  }
  label + p {
    margin-top: -8px;
    font-size: var(--small);
  }
</style>
