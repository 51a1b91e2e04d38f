<!-- @component A new password, typed twice. The browser holds the form back until they agree. -->
<script lang="ts">
  import Field from './Field.svelte';

  let { value = $bindable(), first = false }: { value: string; first?: boolean } = $props();
  const SHORTEST = 10;
  let again = $state('');
  const agree = (input: HTMLInputElement) =>
    input.setCustomValidity(again === value ? '' : 'The two passwords differ.');
</script>

<Field
  label="New password"
  type="password"
  autocomplete="new-password"
  minlength={SHORTEST}
  hint="At least {SHORTEST} characters, such as a few unrelated words."
  {first}
  bind:value
/>
<Field
  label="The same again"
  type="password"
  autocomplete="new-password"
  bind:value={again}
  {@attach agree}
/>
