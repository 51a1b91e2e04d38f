<!-- @component The mass undos so far, each of which can be put back. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, attempt } from '../../api/client';
  import { Read } from '../../api/read.svelte';
  import Card from '../../rounds/Card.svelte';
  import type { Project } from '../../shell/project.svelte';
  import Button from '../../ui/Button.svelte';
  import { count, counted } from '../../ui/words';
  import Form from '../Form.svelte';
  import type { MassUndo, Session } from '../types';
  import { moment, undone } from '../wording';

  const props: { project: Project; pulse: Pick<Project, 'version'>; sessions: Session[] } =
    $props();
  const { project, pulse } = untrack(() => ({ ...props }));
  const path = { project: project.name };
  const read = new Read(
    pulse,
    () => 'all',
    () => api.GET('/api/projects/{project}/undos', { params: { path } }),
  );
  let asking: { undo: MassUndo; restores: boolean } | undefined = $state.raw();

  const whatOf = (undo: MassUndo) =>
    `${undone({ ...undo, decisions: undo.undone }) || 'The work'} of ${undo.name}`;

  function story(undo: MassUndo): string {
    const session = props.sessions.find(({ id }) => id === undo.session_id);
    const clashed = undo.undone - undo.restored;
    return [
      `Undone by ${undo.reviewer}, ${moment(undo.created_at)}`,
      session && `in “${session.name}”`,
      undo.since && `since ${moment(undo.since)}`,
      undo.finished_at && !undone({ ...undo, decisions: undo.undone }) && 'log unchanged',
      undo.kept && `${counted(undo.kept, 'other decision')} stayed`,
      undo.restored_at && `put back by ${undo.restorer}`,
      undo.restored_at && clashed && `${count(clashed)} left out for later work`,
    ]
      .filter(Boolean)
      .join(' · ');
  }

  async function restore({ id }: MassUndo) {
    const params = { path: { ...path, undo_id: id } };
    const request = api.POST('/api/projects/{project}/undos/{undo_id}/restore', { params });
    return after((await attempt(request)).error);
  }

  async function finish({ key, user_id, session_id, since }: MassUndo) {
    const body = { key, user_id, session_id, since };
    const request = api.POST('/api/projects/{project}/undos', { params: { path }, body });
    return after((await attempt(request)).error);
  }

  function after(error?: Error) {
    project.touch();
    return error?.message;
  }
</script>

{#if read.data?.length}
  <Card title="Undone work">
    <ul>
      {#each read.data as undo (undo.id)}
        <li>
          <div>
            <strong>{whatOf(undo)}</strong>
            <p class="quiet figure">{story(undo)}</p>
          </div>
          {#if !undo.finished_at}
            <Button onclick={() => (asking = { undo, restores: false })}>Finish</Button>
          {/if}
          {#if !undo.restored_at}
            <Button icon="redo" onclick={() => (asking = { undo, restores: true })}>
              Put back
            </Button>
          {/if}
        </li>
      {/each}
    </ul>
  </Card>
{/if}
{#if asking}
  {const { undo, restores } = $derived(asking)}
  <Form
    title={restores ? `Put back the decisions of ${undo.name}?` : 'Finish the undo?'}
    verb={restores ? 'Put them back' : 'Finish it'}
    send={() => (restores ? restore(undo) : finish(undo))}
    onclose={() => (asking = undefined)}
  >
    <p>
      {restores
        ? `They are made again under the name of ${undo.name}. Where somebody has decided on the same object since, that decision stays.`
        : 'It is still running, or was cut short. No decision is undone twice.'}
    </p>
  </Form>
{/if}

<style>
  ul {
    display: grid;
    gap: 8px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  div {
    flex: 1;
    overflow-wrap: anywhere;
  }
  li p {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
