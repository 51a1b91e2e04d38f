<!-- @component Joins a project: with a new account, with one's own, or with the one signed in. -->
<script lang="ts">
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import { formatPlace } from '../shell/place';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Card from './Card.svelte';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import { me, ROLE_MEANS } from './me.svelte';
  import NewPassword from './NewPassword.svelte';
  import SignIn from './SignIn.svelte';

  const { secret }: { secret: string } = $props();
  const read = new Read(
    { version: '' },
    () => ({ secret }),
    (body) => api.POST('/api/invitation/preview', { body }),
  );
  let returning = $state(false);
  let name = $state('');
  let password = $state('');

  async function join() {
    const { error } = await attempt(
      me.account
        ? api.POST('/api/me/memberships', { body: { secret } })
        : api.POST('/api/invitation/accept', { body: { secret, name, password } }),
    );
    if (!error) location.replace(formatPlace({ project: read.data?.project }));
    return error?.message;
  }
</script>

<Loaded {read} what="the invitation">
  {#snippet children({ project, role, author })}
    <Card title="Join “{project}”">
      <p class="quiet">
        {author ? `${author} invites you` : 'You are invited'} as <strong>{role}</strong>: somebody
        who {ROLE_MEANS[role]}.
      </p>
      {#if me.account}
        <Form action="Join as {me.name}" send={join} />
      {:else}
        {#if returning}
          <SignIn ondone={join} />
        {:else}
          <Form action="Make my account and join" send={join}>
            <Field
              label="Name"
              autocomplete="username"
              maxlength={64}
              hint="Letters a to z, digits, dots and dashes. Colleagues see it."
              first
              bind:value={name}
            />
            <NewPassword bind:value={password} />
          </Form>
        {/if}
        <Button look="bare" onclick={() => (returning = !returning)}>
          {returning ? 'I need an account' : 'I already have an account'}
        </Button>
      {/if}
    </Card>
  {/snippet}
  {#snippet actions()}<Button onclick={() => location.replace('/')}>Open Capsight</Button>{/snippet}
</Loaded>
