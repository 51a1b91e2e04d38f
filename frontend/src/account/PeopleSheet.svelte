<!-- @component Every account on the server, for an administrator. -->
<script lang="ts">
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { components } from '../api/schema';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Confirm, { type Question } from './Confirm.svelte';
  import Field from './Field.svelte';
  import { me } from './me.svelte';
  import Refusal from './Refusal.svelte';
  import Rows from './Rows.svelte';
  import Secret from './Secret.svelte';
  import Sheet from './Sheet.svelte';

  type Person = components['schemas']['PersonView'];

  const { onclose }: { onclose: () => void } = $props();
  const FITS = 10;
  const read = new Read(
    { version: '' },
    () => 'people',
    () => api.GET('/api/admin/people'),
  );
  let typed = $state('');
  let reset: { name: string; link: string } | undefined = $state.raw();
  let refusal: string | undefined = $state();
  let question: Question | undefined = $state.raw();

  function describe({ id, name, admin, disabled, has_password, roles }: Person) {
    const own = Object.entries(roles).map(([project, role]) => `${role} in ${project}`);
    const standing = admin ? 'administrator' : own.join(', ') || 'in no project';
    const facts = [disabled && 'disabled', standing, !has_password && 'no password'];
    return { name: id === me.id ? `${name} (you)` : name, note: facts.filter(Boolean).join(' · ') };
  }

  async function change(name: string, body: components['schemas']['PersonIn']) {
    const params = { path: { name } };
    const { error } = await attempt(api.PATCH('/api/admin/people/{name}', { params, body }));
    read.reload();
    return error?.message;
  }

  async function makeReset(name: string) {
    const params = { path: { name } };
    const answer = await attempt(api.POST('/api/admin/people/{name}/reset-link', { params }));
    [reset, refusal] = [answer.data, answer.error?.message];
  }

  function askAdmin({ name, admin }: Person) {
    question = {
      title: admin ? `End ${name}’s administration?` : `Make ${name} an administrator?`,
      consequence: admin
        ? 'They keep only the roles that they have in projects. Open reset links stop working.'
        : 'They become an owner of every project, and can reset or disable any account.',
      action: admin ? 'End it' : 'Make administrator',
      send: () => change(name, { admin: !admin }),
    };
  }

  function askDisable(name: string) {
    question = {
      title: `Disable ${name}?`,
      consequence: 'They are signed out, and their API tokens end. Their decisions and roles stay.',
      action: 'Disable',
      send: () => change(name, { disabled: true }),
    };
  }

  function askSignOut(name: string) {
    const params = { path: { name } };
    question = {
      title: `Sign ${name} out everywhere?`,
      consequence: 'Their sign-ins and API tokens end. Their password goes on working.',
      action: 'Sign out',
      send: async () =>
        (await attempt(api.POST('/api/admin/people/{name}/sign-out', { params }))).error?.message,
    };
  }
</script>

<Sheet title="People" width={720} {onclose}>
  <p class="quiet">Every account on this server. Invite new people on a project’s Team screen.</p>
  {#if (read.data?.length ?? 0) > FITS}
    <Field label="Find a name" type="search" first bind:value={typed} />
  {/if}
  {#if reset}
    <Secret
      label="Reset link for {reset.name}"
      secret={reset.link}
      note="It works once, for a day."
    />
  {/if}
  <Refusal reason={refusal} />
  <Loaded {read} what="the accounts">
    {#snippet children(people)}
      {const items = $derived(people.filter(({ name }) => name.includes(typed.toLowerCase())))}
      <Rows label="Accounts" {items} {describe} none="No name holds that.">
        {#snippet controls(person)}
          {const { name } = $derived(person)}
          {#if person.disabled}
            <Button
              look="bare"
              onclick={async () => (refusal = await change(name, { disabled: false }))}
            >
              Enable
            </Button>
          {:else if person.id !== me.id}
            <Button look="bare" onclick={() => askAdmin(person)}>
              {person.admin ? 'End administration' : 'Make administrator'}
            </Button>
            <Button look="bare" onclick={() => makeReset(name)}>Reset link</Button>
            <Button look="bare" onclick={() => askSignOut(name)}>Sign out</Button>
            <Button look="bare" onclick={() => askDisable(name)}>Disable</Button>
          {/if}
        {/snippet}
      </Rows>
    {/snippet}
  </Loaded>
</Sheet>
{#if question}<Confirm {question} onclose={() => (question = undefined)} />{/if}
