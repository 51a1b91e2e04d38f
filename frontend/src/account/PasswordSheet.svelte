<script lang="ts">
  import { api, attempt } from '../api/client';
  import Button from '../ui/Button.svelte';
  import Field from './Field.svelte';
  import Form from './Form.svelte';
  import { me } from './me.svelte';
  import NewPassword from './NewPassword.svelte';
  import Sheet from './Sheet.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const had = !!me.account?.has_password;
  let current = $state('');
  let chosen = $state('');
  let done = $state(false);

  async function send() {
    const body = { current, new: chosen };
    const { data, error } = await attempt(api.PUT('/api/me/password', { body }));
    if (error) return error.message;
    me.adopt(data);
    done = true;
  }
</script>

<Sheet title={had ? 'Change your password' : 'Set a password'} {onclose}>
  {#if done}
    <p role="status">Your password is saved, and you are signed out in other browsers.</p>
    <Button onclick={onclose} {@attach (button) => button.focus()}>Done</Button>
  {:else}
    {#if !had && me.admin}
      <p class="quiet">
        From then on you sign in with this name and password. The link that <code>
          capsight serve
        </code> printed stops working, for scripts too.
      </p>
    {/if}
    <Form action="Save the password" {send}>
      <Field label="Name" autocomplete="username" readonly value={me.name} />
      {#if had}
        <Field
          label="Current password"
          type="password"
          autocomplete="current-password"
          first
          bind:value={current}
        />
      {/if}
      <NewPassword first={!had} bind:value={chosen} />
    </Form>
  {/if}
</Sheet>
