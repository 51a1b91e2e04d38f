<!-- @component The settings that the next update will use. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { Project } from '../shell/project.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import SettingField from './SettingField.svelte';
  import { SETTINGS } from './settings';
  import TuningPanel from './TuningPanel.svelte';

  /** `ended` changes when a job ends, which may have changed the settings. */
  const { project, ended }: { project: Project; ended: string } = $props();
  const params = $derived({ path: { project: project.name } });
  // svelte-ignore state_referenced_locally
  const settings = new Read(
    project,
    () => ended,
    () => api.GET('/api/projects/{project}/settings', { params }),
  );
  // svelte-ignore state_referenced_locally
  const tuning = new Read(
    project,
    () => ended,
    () => api.GET('/api/projects/{project}/tuning', { params }),
  );
  let refusal: string | undefined = $state();

  async function tune() {
    const { error } = await attempt(api.POST('/api/projects/{project}/tuning', { params }));
    refusal = error?.message;
  }

  async function save(key: string, value: number | null) {
    const body = { [key]: value };
    const { data, error } = await attempt(
      api.PATCH('/api/projects/{project}/settings', { params, body }),
    );
    if (data) settings.data = data;
    return error?.message;
  }
</script>

<aside aria-labelledby="next-update">
  <div>
    <h2 id="next-update">Next update</h2>
    <p class="quiet">
      {me.may('owner') ? 'Saved as you change them.' : 'An owner can change these.'}
    </p>
  </div>
  <Loaded read={settings} what="the settings">
    {#snippet children(values)}
      {#each SETTINGS as { key, name, about } (key)}
        <SettingField {name} {about} setting={values[key]} save={(value) => save(key, value)} />
      {/each}
    {/snippet}
  </Loaded>
  {#if project.summary.round && (tuning.data || me.may('owner'))}
    <TuningPanel
      tuning={tuning.data}
      busy={!!project.activeJob}
      refusal={refusal ?? tuning.failure?.message}
      ontune={tune}
    />
  {/if}
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 16px;
    width: clamp(280px, 18vw, 360px);
    padding: 16px;
    border-left: 1px solid var(--line);
    overflow-y: auto;
  }
  p {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
