<!-- @component Signs the same person in again over the page, which keeps its unsaved edits. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';
  import { me } from './me.svelte';
  import Sheet from './Sheet.svelte';
  import SignIn from './SignIn.svelte';

  let open = $state(true);
</script>

<Button icon="person" onclick={() => (open = true)}>Sign in</Button>
{#if open}
  <Sheet title="Your session has ended" onclose={() => (open = false)}>
    <p class="quiet">Unsaved edits wait in this tab, and are sent when you are signed in again.</p>
    {#if me.account?.has_password}
      <SignIn as={me.name} />
    {:else}
      <p>Open the link that <code>capsight serve</code> printed in another tab, then come back.</p>
    {/if}
    <Button look="bare" onclick={() => location.assign('/')}>Sign in as somebody else</Button>
  </Sheet>
{/if}
