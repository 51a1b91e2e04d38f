<script lang="ts">
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { counted } from '../ui/words';
  import Choice from './Choice.svelte';
  import { day } from './dates';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import Refusal from './Refusal.svelte';
  import Rows from './Rows.svelte';
  import Secret from './Secret.svelte';
  import Sheet from './Sheet.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const read = new Read(
    { version: '' },
    () => 'tokens',
    () => api.GET('/api/me/tokens'),
  );
  let name = $state('');
  let days = $state(90);
  let made: { id: string; name: string; token: string } | undefined = $state.raw();
  let refusal: string | undefined = $state();

  async function make() {
    const { data, error } = await attempt(api.POST('/api/me/tokens', { body: { name, days } }));
    if (error) return error.message;
    [made, name] = [data, ''];
    read.reload();
  }

  async function revoke(token_id: string) {
    const params = { path: { token_id } };
    refusal = (await attempt(api.DELETE('/api/me/tokens/{token_id}', { params }))).error?.message;
    if (!refusal && made?.id === token_id) made = undefined;
    read.reload();
  }
</script>

<Sheet title="API tokens" width={560} {onclose}>
  <p class="quiet">
    A script that sends <code>Authorization: Bearer TOKEN</code> acts as you, in all your projects.
  </p>
  <Form action="Make a token" send={make} inline>
    <Field label="What it is for" maxlength={100} bind:value={name} />
    <Choice
      label="Lasts"
      options={[7, 30, 90, 365]}
      nameOf={(number) => counted(number, 'day')}
      bind:value={days}
    />
  </Form>
  {#if made}<Secret label="Token “{made.name}”" secret={made.token} note="" />{/if}
  <Refusal reason={refusal} />
  <Loaded {read} what="your tokens">
    {#snippet children(items)}
      <Rows
        label="Your tokens"
        {items}
        describe={({ name, expires_at }) => ({ name, note: `Until ${day(expires_at)}` })}
        none="You have no tokens."
      >
        {#snippet controls({ id, name })}
          <Button look="bare" aria-label="Revoke {name}" onclick={() => revoke(id)}>Revoke</Button>
        {/snippet}
      </Rows>
    {/snippet}
  </Loaded>
</Sheet>
