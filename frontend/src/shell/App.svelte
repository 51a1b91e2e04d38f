<!-- @component Finds the project to show, or says why there is none. -->
<script lang="ts">
  import Invitation from '../account/Invitation.svelte';
  import { parseLink } from '../account/link';
  import { me } from '../account/me.svelte';
  import Reset from '../account/Reset.svelte';
  import Welcome from '../account/Welcome.svelte';
  import { api, type ApiError, attempt, type ProjectListing } from '../api/client';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import { Address } from './address.svelte';
  import { formatPlace, screenOf } from './place';
  import { fetchSummary, Project } from './project.svelte';
  import { applyTheme } from './theme';
  import TopBar from './TopBar.svelte';
  import Workspace from './Workspace.svelte';

  const address = new Address();
  const link = parseLink(location.hash);
  let projects: ProjectListing[] | undefined = $state.raw();
  let project: Project | undefined = $state.raw();
  let failure: ApiError | undefined = $state.raw();

  async function start() {
    if ((failure = await me.load()) || link) return;
    ({ data: projects, error: failure } = await attempt(api.GET('/api/projects')));
    const name = address.place.project ?? projects?.[0]?.name;
    if (!projects || name === undefined) return;
    const { data, error } = await fetchSummary(name);
    failure = error;
    if (!data) return;
    address.amend({ project: data.name, screen: screenOf(address.place, !!data.round) });
    me.project = data.name;
    project = new Project(data);
  }

  applyTheme();
  me.follow();
  void start();
</script>

<svelte:window
  onpopstate={() => address.read()}
  onhashchange={() => parseLink(location.hash) && location.reload()}
  onfocus={() => me.account && me.load()}
/>
<svelte:head><title>{project ? `${project.name} · Capsight` : 'Capsight'}</title></svelte:head>

<div>
  {#if project && projects}
    <Workspace {project} {projects} {address} />
  {:else}
    <TopBar passing={!link && !failure && projects?.length !== 0} />
    <main>
      {#if link?.kind === 'reset'}
        <Reset secret={link.secret} />
      {:else if link && (me.account || failure)}
        <Invitation secret={link.secret} />
      {:else if failure?.status === 401}
        <Welcome ondone={start} />
      {:else if failure?.status === 404 && projects?.length}
        <Notice title="There is no project “{address.place.project}”">
          <p>Open one of these:</p>
          {#each projects as { name } (name)}
            <a href={formatPlace({ project: name })}>{name}</a>
          {/each}
        </Notice>
      {:else if projects?.length === 0 && !me.admin}
        <Notice title="You are in no project">
          <p>Ask a project’s owner for an invitation, and open it here.</p>
          <Button onclick={start}>Look again</Button>
        </Notice>
      {:else if projects?.length === 0}
        <Notice title="No projects yet">
          <p>Make one from your images, captions and boxes:</p>
          <p><code>capsight import NAME images/ captions.json boxes.json</code></p>
          <p>Or try a sample with <code>capsight demo</code>.</p>
          <Button onclick={start}>Look again</Button>
        </Notice>
      {:else if failure}
        <Notice title="The project could not be loaded">
          <p>{failure.message}</p>
          <Button onclick={start}>Try again</Button>
        </Notice>
      {:else}
        <Notice title="Loading the project…" busy />
      {/if}
    </main>
  {/if}
</div>

<style>
  div {
    display: flex;
    flex-direction: column;
    min-width: 960px;
    height: 100dvh;
  }
  main {
    display: flex;
    flex: 1;
    background: var(--stage);
  }
  a {
    color: var(--accent);
  }
</style>
