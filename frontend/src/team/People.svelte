<!-- @component Who is online, and each person's progress, pace and agreement. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import Card from '../rounds/Card.svelte';
  import { SCREEN_NAMES } from '../shell/place';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import { count, counted, percent } from '../ui/words';
  import { toTeam } from './places';
  import type { Session, Team, Teammate } from './types';
  import UndoForm from './undo/UndoForm.svelte';

  const { project, address, team, focus }: ViewProps & { team: Team; focus?: Session } = $props();
  let undoing: Teammate | undefined = $state.raw();

  function whereabouts({ user_id }: Teammate): string | undefined {
    const screen = user_id === me.id ? 'team' : seen(user_id)?.screen;
    if (screen) return SCREEN_NAMES[screen as keyof typeof SCREEN_NAMES] ?? 'Online';
    return seen(user_id) && 'Online';
  }

  const seen = (id: number) => project.present.find(({ user_id }) => user_id === id);
  const online = $derived(team.people.filter(whereabouts).length);
  const note = $derived(
    'Pace is images an hour, timed from one “done” to the next, without breaks of over ten ' +
      `minutes; it needs ${team.fewest_timed} images. Agreement is the share of boxes, rejections ` +
      'and statements on overlapped images that the person and their colleagues both made; it ' +
      `needs ${team.fewest_compared} such images.`,
  );
</script>

<Card title="People" {note}>
  {#snippet aside()}
    {#if focus}
      <span class="quiet clipped" title={focus.name}>In “{focus.name}”</span>
      <Button look="bare" icon="cross" onclick={() => address.go(toTeam())}>All sessions</Button>
    {:else}
      <span class="quiet figure">{count(online)} of {count(team.people.length)} online</span>
    {/if}
  {/snippet}
  <table class="figure">
    <thead class="quiet">
      <tr>
        <th scope="col">Name</th>
        <th scope="col" title="Entries in the log, undos included">Decisions</th>
        <th scope="col" title="Images finished in sessions">Done</th>
        <th scope="col" title="Images dealt, and not yet done">In batch</th>
        <th scope="col">Pace</th>
        <th scope="col">Agreement</th>
        {#if me.may('reviewer')}<td></td>{/if}
      </tr>
    </thead>
    <tbody>
      {#each team.people as person (person.user_id)}
        {const { name, decisions, finished, skipped, holding, pace, agreement } = $derived(person)}
        {const where = $derived(whereabouts(person))}
        <tr>
          <th scope="row">
            <span class="person">
              <i class={{ online: where }} title={where ? 'Online' : 'Offline'}></i>
              <span class="clipped" title={name}>{name}</span>
              <small class="quiet">{where ? `· ${where}` : person.member ? '' : '· left'}</small>
            </span>
          </th>
          <td>{count(decisions)}</td>
          <td title="{count(finished)} finished, {count(skipped)} skipped">{count(finished)}</td>
          <td>{count(holding)}</td>
          <td class={{ quiet: pace === null }}>
            {pace === null ? 'too few' : `${count(Math.round(pace))}/h`}
          </td>
          <td class={{ quiet: agreement === null }} title="On {counted(person.compared, 'image')}">
            {agreement === null ? 'too few' : percent(agreement)}
          </td>
          {#if me.may('reviewer')}
            <td>
              <Button
                look="bare"
                icon="undo"
                title="Undo the decisions of {name}"
                aria-label="Undo the decisions of {name}"
                onclick={() => (undoing = person)}
              />
            </td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
</Card>
{#if undoing}
  <UndoForm
    {project}
    person={undoing}
    sessions={team.sessions}
    within={focus?.id}
    onclose={() => (undoing = undefined)}
  />
{/if}

<style>
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th,
  td {
    height: 32px;
    padding: 0 0 0 16px;
    font-weight: 400;
    text-align: right;
    white-space: nowrap;
  }
  thead th {
    font-size: var(--small);
  }
  tbody tr {
    border-top: 1px solid var(--line);
  }
  th:first-child {
    width: 100%;
    max-width: 0;
    padding: 0;
    text-align: left;
  }
  td :global(button) {
    margin: 0 -4px 0 -8px;
    vertical-align: middle;
  }
  .person {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .person .clipped {
    font-weight: 500;
    font-variant-numeric: normal;
  }
  small {
    font-size: var(--small);
  }
  i {
    flex: none;
    width: 8px;
    height: 8px;
    border: 1.5px solid var(--edge);
    border-radius: 50%;
  }
  .online {
    border: 0;
    background: var(--accent-fill);
  }
</style>
