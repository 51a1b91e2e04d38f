<!-- @component Who is doing what. It has its own main element, and is an item of a flex column. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import Members from '../account/Members.svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Disputes from './disputes/Disputes.svelte';
  import Settling from './disputes/Settling.svelte';
  import People from './People.svelte';
  import { toTeam } from './places';
  import Sessions from './Sessions.svelte';
  import Undos from './undo/Undos.svelte';

  const props: ViewProps = $props();
  const { project, address } = untrack(() => ({ ...props }));
  const LISTED = 60;
  const path = { project: project.name };
  const pulse = {
    get version() {
      return `${project.teamVersion} ${project.version}`;
    },
  };
  const asked = () => ({ session: address.place.team });
  const team = new Read(pulse, asked, (query) =>
    api.GET('/api/projects/{project}/team', { params: { path, query } }),
  );
  const disputes = new Read(
    pulse,
    () => (me.may('reviewer') ? { ...asked(), limit: LISTED } : undefined),
    (query) => api.GET('/api/projects/{project}/disputes', { params: { path, query } }),
  );
</script>

{#if address.place.dispute}
  <Settling {project} {address} waiting={disputes.data} />
{:else}
  <main>
    <Loaded read={team} what="the team">
      {#snippet children(shown)}
        {const focus = $derived(shown.sessions.find(({ id }) => id === address.place.team))}
        <div class="page">
          <div>
            <Sessions {project} {address} sessions={shown.sessions} />
            {#if me.may('reviewer') && shown.sessions.some(({ overlapped }) => overlapped)}
              <Disputes {address} read={disputes} {focus} />
            {/if}
            <div class="members"><Members {project} onchange={() => team.reload()} /></div>
          </div>
          <div>
            <People {project} {address} team={shown} {focus} />
            {#if me.may('reviewer')}<Undos {project} {pulse} sessions={shown.sessions} />{/if}
          </div>
        </div>
      {/snippet}
      {#snippet actions()}
        {#if address.place.team !== undefined}
          <Button onclick={() => address.go(toTeam())}>Show all sessions</Button>
        {/if}
      {/snippet}
    </Loaded>
  </main>
{/if}

<style>
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow-y: auto;
    background: var(--stage);
  }
  .page {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 12px;
    width: 100%;
    max-width: 1680px;
    margin: 0 auto;
    padding: 12px 16px 24px;
  }
  .page > div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .members {
    padding: 16px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--panel);
  }
</style>
