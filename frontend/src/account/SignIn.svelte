<!-- @component Asks for a name and a password. With `as`, only that person can sign in. -->
<script lang="ts">
  import { api, attempt } from '../api/client';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import { me } from './me.svelte';

  const { as, ondone }: { as?: string; ondone?: () => unknown } = $props();
  let name = $derived(as ?? '');
  let password = $state('');

  async function send() {
    const { data, error } = await attempt(api.POST('/api/sign-in', { body: { name, password } }));
    if (error) return error.message;
    me.adopt(data);
    await ondone?.();
  }
</script>

<Form action="Sign in" {send}>
  <Field label="Name" autocomplete="username" readonly={!!as} first={!as} bind:value={name} />
  <Field
    label="Password"
    type="password"
    autocomplete="current-password"
    first={!!as}
    bind:value={password}
  />
</Form>
