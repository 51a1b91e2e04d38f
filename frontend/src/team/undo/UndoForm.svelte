<!-- @component Counts what an undo of one person's decisions would do, and then does it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, attempt } from '../../api/client';
  import { Read } from '../../api/read.svelte';
  import type { Project } from '../../shell/project.svelte';
  import { counted } from '../../ui/words';
  import Form from '../Form.svelte';
  import type { Session, Teammate } from '../types';
  import { undone } from '../wording';

  interface Props {
    project: Project;
    person: Teammate;
    sessions: Session[];
    /** The session that is chosen at first. */
    within?: number;
    onclose: () => void;
  }

  const props: Props = $props();
  const { project, person, sessions, within, onclose } = untrack(() => ({ ...props }));
  const path = { project: project.name };
  let session: number | null = $state(within ?? null);
  let time = $state('');

  const scope = $derived({
    user_id: person.user_id,
    session_id: session ?? undefined,
    since: time ? new Date(time).toJSON() : undefined,
  });
  const key = $derived(scope && crypto.randomUUID());
  // Not the project's version: the undo itself changes that many times.
  const read = new Read(
    { version: '' },
    () => scope,
    (query) => api.GET('/api/projects/{project}/undos/preview', { params: { path, query } }),
  );
  const preview = $derived(read.stale ? undefined : read.data);
  const what = $derived(preview && undone(preview));
  const staying = (size: number) =>
    `${counted(size, what ? 'other decision' : 'decision')} will stay`;

  async function send() {
    if (!preview) return 'Wait for the count, and then press Undo.';
    if (!what && !preview.answers) return 'There is nothing to undo.';
    const body = { ...scope, key };
    const request = api.POST('/api/projects/{project}/undos', { params: { path }, body });
    const { error } = await attempt(request);
    project.touch();
    return error && `${error.message}${error.final ? '' : ' Press Undo again to finish.'}`;
  }
</script>

<Form title="Undo the decisions of {person.name}" verb="Undo" {send} {onclose}>
  <label class="half">
    Made in
    <select bind:value={session}>
      <option value={null}>The whole project</option>
      {#each sessions as { id, name } (id)}<option value={id}>{name}</option>{/each}
    </select>
  </label>
  <label class="half">
    Since (optional)
    <input type="datetime-local" bind:value={time} min="2000-01-01T00:00" max="2999-01-01T00:00" />
  </label>
  <div class="figure" role="status" aria-label="Preview">
    {#if !preview}
      <p class="quiet">{read.failure?.message ?? 'Counting…'}</p>
    {:else}
      <strong>
        {#if what}
          This undoes {what}{preview.images ? `, on ${counted(preview.images, 'image')}` : ''}.
        {:else}
          The log has nothing to undo.
        {/if}
      </strong>
      {#if preview.built_on}
        <p>
          {staying(preview.built_on)}, because somebody later changed the box or marked the image
          complete.
        </p>
      {/if}
      {#if preview.vouched}
        <p>
          {staying(preview.vouched)}, because a colleague gave the same answer or a reviewer took
          it.
        </p>
      {/if}
      {#if preview.answers}
        <p>
          {counted(preview.answers, 'blind answer')} will count only if a colleague or a reviewer agrees.
        </p>
      {/if}
    {/if}
  </div>
  <p class="quiet">The undos are logged under your name. You can put the decisions back later.</p>
</Form>

<style>
  div {
    display: grid;
    align-content: start;
    gap: 4px;
    min-height: 44px;
    padding: 12px;
    border-radius: var(--radius);
    background: var(--wash);
  }
</style>
