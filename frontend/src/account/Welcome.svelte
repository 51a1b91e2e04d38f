<!-- @component The page for somebody who is not signed in. -->
<script lang="ts">
  import Card from './Card.svelte';
  import SignIn from './SignIn.svelte';

  const { ondone }: { ondone: () => unknown } = $props();
</script>

<Card title="You are not signed in">
  <SignIn {ondone} />
  <p class="quiet">
    Is this server yours? Open the sign-in link that <code>capsight serve</code> printed. Otherwise, without
    a password, ask for an invitation or a reset link.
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
