<!-- @component Makes invitation links, and lists those that are still open. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Button from '../ui/Button.svelte';
  import { counted } from '../ui/words';
  import Choice from './Choice.svelte';
  import { day } from './dates';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import { me, type Role, ROLE_MEANS, ROLES } from './me.svelte';
  import Refusal from './Refusal.svelte';
  import Rows from './Rows.svelte';
  import Secret from './Secret.svelte';

  /** The number of `members` changes when an invitation is used. */
  const { project, members }: { project: string; members?: number } = $props();
  const LIST = '/api/projects/{project}/invitations';
  const ONE = '/api/projects/{project}/invitations/{invitation_id}';
  const params = $derived({ path: { project } });
  const read = new Read(
    { version: '' },
    () => [members],
    () => api.GET(LIST, { params }),
  );
  let note = $state('');
  let role: Role = $state('annotator');
  let days = $state(7);
  let made: { id: number; link: string } | undefined = $state.raw();
  let refusal: string | undefined = $state();

  // A link that is used or revoked is no longer worth copying.
  $effect(() => {
    const shown = untrack(() => made);
    if (read.data?.every(({ id }) => id !== shown?.id)) made = undefined;
  });

  async function invite() {
    const { data, error } = await attempt(api.POST(LIST, { params, body: { role, note, days } }));
    if (error) return error.message;
    [made, note] = [data, ''];
    read.reload();
  }

  async function revoke(invitation_id: number) {
    const path = { project, invitation_id };
    refusal = (await attempt(api.DELETE(ONE, { params: { path } }))).error?.message;
    read.reload();
  }
</script>

<section aria-label="Invitations">
  <h2>Invite somebody</h2>
  <Form action="Make a link" send={invite} inline>
    <Field
      label="For whom"
      placeholder="Optional"
      required={false}
      maxlength={200}
      bind:value={note}
    />
    <Choice label="Role" options={ROLES} bind:value={role} />
    <Choice
      label="Lasts"
      options={[1, 7, 30]}
      nameOf={(number) => counted(number, 'day')}
      bind:value={days}
    />
  </Form>
  <p class="quiet">The {role} {ROLE_MEANS[role]}.</p>
  {#if made}
    {const local = $derived(made.link.startsWith('http:'))}
    <Secret
      label="Invitation link"
      secret={made.link}
      note="It works once{local ? ', on this machine or through an SSH tunnel' : ''}."
    />
    {#if !me.account?.has_password}
      <p class="quiet">
        You have no password yet, so anybody who can read the server’s output can sign in as you.
        Set one in the account menu.
      </p>
    {/if}
  {/if}
  <Refusal reason={refusal ?? read.failure?.message} />
  <Rows
    label="Open invitations"
    items={read.data ?? []}
    describe={({ note, role, author, expires_at }) => ({
      name: note || 'Unnamed invitation',
      note: `${role} · until ${day(expires_at)}${author ? ` · from ${author}` : ''}`,
    })}
  >
    {#snippet controls({ id })}
      <Button look="bare" onclick={() => revoke(id)}>Revoke</Button>
    {/snippet}
  </Rows>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  p {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
