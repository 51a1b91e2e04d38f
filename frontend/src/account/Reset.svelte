<!-- @component Where a reset link leads. -->
<script lang="ts">
  import { api, attempt } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Card from './Card.svelte';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import NewPassword from './NewPassword.svelte';

  const { secret }: { secret: string } = $props();
  const read = new Read(
    { version: '' },
    () => ({ secret }),
    (body) => api.POST('/api/reset/preview', { body }),
  );
  let password = $state('');

  async function send() {
    const { error } = await attempt(api.POST('/api/reset/accept', { body: { secret, password } }));
    if (!error) location.replace('/');
    return error?.message;
  }
</script>

<Loaded {read} what="the reset link">
  {#snippet children({ name })}
    <Card title="Choose a password">
      <p class="quiet">
        This signs you in here, signs you out elsewhere, and ends your API tokens.
      </p>
      <Form action="Set the password" {send}>
        <Field label="Name" autocomplete="username" readonly value={name} />
        <NewPassword first bind:value={password} />
      </Form>
    </Card>
  {/snippet}
  {#snippet actions()}<Button onclick={() => location.replace('/')}>Open Capsight</Button>{/snippet}
</Loaded>
