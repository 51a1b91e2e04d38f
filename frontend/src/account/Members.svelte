<!-- @component A project's members. An owner also changes their roles, and invites more. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { components } from '../api/schema';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import AddMember from './AddMember.svelte';
  import Choice from './Choice.svelte';
  import Confirm, { type Question } from './Confirm.svelte';
  import Invitations from './Invitations.svelte';
  import { me, type Role, ROLE_MEANS, ROLES } from './me.svelte';
  import Refusal from './Refusal.svelte';
  import Rows from './Rows.svelte';

  type Member = components['schemas']['MemberView'];

  /** `onchange` is called when somebody has joined or left. */
  const { project, onchange }: { project: Project; onchange: () => void } = $props();
  const MEMBER = '/api/projects/{project}/members/{name}';
  const REFRESH_MS = 15_000;
  const read = new Read(
    { version: '' },
    () => project.name,
    (project) => api.GET('/api/projects/{project}/members', { params: { path: { project } } }),
  );
  let refusal: string | undefined = $state();
  let question: Question | undefined = $state.raw();
  let sending: Promise<unknown> = Promise.resolve();

  $effect(() => {
    const timer = setInterval(() => document.hidden || read.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  });

  const ids = $derived(read.data?.map(({ id }) => id));
  // Whoever accepts an invitation is online before the timer finds them.
  const newcomers = $derived(
    project.present.filter(({ user_id }) => ids && !ids.includes(user_id)).length,
  );
  $effect(() => {
    if (newcomers) untrack(() => read.reload());
  });

  let known: string | undefined;
  $effect(() => {
    if (known !== undefined && known !== ids?.join()) untrack(onchange);
    known = ids?.join();
  });

  /** Without a role, it removes the member. */
  async function save(name: string, role?: Role) {
    const params = { path: { project: project.name, name } };
    const { data, error } = await attempt(
      role ? api.PUT(MEMBER, { params, body: { role } }) : api.DELETE(MEMBER, { params }),
    );
    if (error) return error.message;
    read.data = data;
    if (name === me.name && !role) location.assign('/');
    else if (name === me.name) await me.load();
  }

  /** Puts every list back to the role that is stored. */
  const redraw = () => (read.data = read.data?.map((member) => ({ ...member })));

  function choose({ id, name }: Member, role: Role) {
    if (id === me.id) {
      question = {
        title: `Change your own role to ${role}?`,
        consequence: 'Only another owner can make you an owner again.',
        action: 'Change my role',
        send: () => save(name, role),
      };
    } else {
      // Arrow keys pass through the roles, and the last must be saved last.
      sending = sending.then(async () => (refusal = await save(name, role)) && redraw());
    }
  }

  function askRemove({ id, name }: Member) {
    question = {
      title: id === me.id ? `Leave “${project.name}”?` : `Remove ${name}?`,
      consequence: 'The decisions made so far stay. Coming back takes a new invitation.',
      action: id === me.id ? 'Leave' : 'Remove',
      send: () => save(name),
    };
  }

  function describe({ id, name, disabled }: Member) {
    return { name: id === me.id ? `${name} (you)` : name, note: disabled ? 'disabled' : undefined };
  }
</script>

<div class="members">
  {#if me.may('owner')}<Invitations project={project.name} members={read.data?.length} />{/if}
  <section aria-label="Members">
    <h2>Members <span class="quiet figure">{read.data?.length}</span></h2>
    <Refusal reason={refusal} />
    <Loaded {read} what="the members">
      {#snippet children(items)}
        <Rows label="Members and their roles" {items} {describe}>
          {#snippet controls(member)}
            {#if member.admin}
              <span class="quiet" title="An owner of every project">administrator</span>
            {:else if me.may('owner')}
              <Choice
                label="Role of {member.name}"
                options={ROLES}
                bare
                bind:value={() => member.role, (role) => choose(member, role)}
              />
              <Button
                look="bare"
                icon="cross"
                title="Remove {member.name}"
                aria-label="Remove {member.name}"
                onclick={() => askRemove(member)}
              />
            {:else}
              <span class="quiet" title={ROLE_MEANS[member.role]}>{member.role}</span>
            {/if}
          {/snippet}
        </Rows>
        {#if me.admin}<AddMember members={items} add={(name) => save(name, 'viewer')} />{/if}
      {/snippet}
    </Loaded>
  </section>
</div>
{#if question}
  <Confirm
    {question}
    onclose={() => {
      question = undefined;
      redraw();
    }}
  />
{/if}

<style>
  .members {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr));
    align-items: start;
    gap: 24px 40px;
  }
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  h2 span {
    margin-left: 4px;
    font-weight: 400;
  }
</style>
