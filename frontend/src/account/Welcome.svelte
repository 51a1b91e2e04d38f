<!-- @component The page for somebody who is not signed in. -->
<script lang="ts">
  import Card from './Card.svelte';
  import SignIn from './SignIn.svelte';

  const { ondone }: { ondone: () => unknown } = $props();
</script>

<Card title="You are not signed in">
  <SignIn {ondone} />
  <p class="quiet">
    No password, or forgot it? Ask an administrator for a link. If this server is yours, open the
    link that <code>capsight serve</code> printed.
  </p>
</Card>

<style>
  p {
    font-size: var(--small);
  }
  code {
    white-space: nowrap;
  }
</style>
