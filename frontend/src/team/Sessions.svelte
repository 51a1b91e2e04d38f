<!-- @component Every session with its progress. Choosing one narrows the screen to it. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import { api, attempt } from '../api/client';
  import Card from '../rounds/Card.svelte';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import { counted } from '../ui/words';
  import Form from './Form.svelte';
  import MakeSession from './making/MakeSession.svelte';
  import { queueOffer } from './making/offers';
  import Meter from './Meter.svelte';
  import { toTeam, toWork } from './places';
  import type { Session } from './types';
  import { goalOf, overlapOf, progressOf } from './wording';

  const { project, address, sessions }: ViewProps & { sessions: Session[] } = $props();
  let closing: Session | undefined = $state.raw();
  let showsClosed = $state(false);

  const tucked = ({ id, closed_at, disputed, half_done }: Session) =>
    closed_at && !disputed && !half_done && id !== address.place.team;
  const hidden = $derived(showsClosed ? 0 : sessions.filter(tucked).length);
  const shown = $derived(hidden ? sessions.filter((one) => !tucked(one)) : sessions);
  const offer = () => queueOffer(!!project.summary.round);

  async function close({ id }: Session) {
    const params = { path: { project: project.name, session_id: id } };
    const request = api.POST('/api/projects/{project}/sessions/{session_id}/close', { params });
    const { error } = await attempt(request);
    project.touch();
    return error?.message;
  }
</script>

<Card title="Sessions">
  {#snippet aside()}
    <MakeSession {project} {address} {offer} of="the review queue" look="plain" />
  {/snippet}
  {#if !sessions.length}
    <p class="quiet">
      A session deals images out to the team, so that no two people do the same work.
      {me.may('owner') ? 'Make one' : 'An owner can make one'} from the review queue, or from a label,
      a cluster, a selection or a search in the Overview.
    </p>
  {/if}
  <ul>
    {#each shown as session (session.id)}
      {const { id, name, images, done, disputed, closed_at } = $derived(session)}
      {const chosen = $derived(id === address.place.team)}
      {const goal = $derived(goalOf(session, (label) => project.labelName(label)))}
      {const about = $derived(`${goal} · ${overlapOf(session)}`)}
      <li class={{ chosen }} aria-label={name}>
        <button
          class="name"
          title={chosen ? 'Show all sessions' : `Show the figures of “${name}” alone`}
          aria-pressed={chosen}
          onclick={() => address.go(toTeam(chosen ? undefined : id))}
        >
          <strong class="clipped">{name}</strong>
          <span class="quiet clipped" title={about}>{about}</span>
        </button>
        <div class="actions">
          {#if closed_at && session.half_done && me.may('owner')}
            <Button onclick={() => (closing = session)}>Finish closing</Button>
          {:else if closed_at}
            <span class="quiet">Closed</span>
          {:else}
            {#if me.may('owner')}
              <Button look="bare" onclick={() => (closing = session)}>Close</Button>
            {/if}
            {#if me.may('annotator') && done + disputed < images}
              <Button onclick={() => address.go(toWork(id))}>Work on it</Button>
            {/if}
          {/if}
        </div>
        <div class="progress">
          <Meter total={images} {done} {disputed} partial={session.half_done} />
          <p class="quiet figure">{progressOf(session)}</p>
        </div>
      </li>
    {/each}
  </ul>
  {#if hidden}
    <div>
      <Button look="bare" icon="down" onclick={() => (showsClosed = true)}>
        Show {counted(hidden, 'closed session')}
      </Button>
    </div>
  {/if}
</Card>
{#if closing}
  {const session = $derived(closing)}
  <Form
    title="Close “{session.name}”?"
    verb="Close the session"
    send={() => close(session)}
    onclose={() => (closing = undefined)}
  >
    <p>No more images will be dealt, and it cannot be opened again. All work in it is kept.</p>
    {#if session.overlapped}
      <p>
        On overlapped images, a finished answer that nobody contradicts now counts. Unfinished ones
        go to a reviewer.
      </p>
    {/if}
  </Form>
{/if}

<style>
  ul {
    display: grid;
    gap: 4px;
    margin: 0 -8px;
  }
  ul:empty {
    display: none;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 8px;
    min-width: 0;
    padding: 8px;
    border-radius: var(--radius);
  }
  .chosen {
    box-shadow: inset 0 0 0 1.5px var(--accent);
  }
  .name {
    display: grid;
  }
  .name:hover strong {
    color: var(--accent);
  }
  .name span,
  .progress p {
    font-size: var(--small);
    line-height: 16px;
  }
  .actions {
    display: flex;
    gap: 4px;
  }
  .progress {
    display: grid;
    grid-column: span 2;
    gap: 4px;
  }
</style>
