<!-- @component A link or a token, which the server does not keep and so shows only once. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';

  const { label, secret, note }: { label: string; secret: string; note: string } = $props();
  let input: HTMLInputElement | undefined = $state();
  let copied = $derived((void secret, false));

  $effect(() => {
    void secret;
    input?.focus();
    input?.select();
    input?.closest('.secret')?.scrollIntoView({ block: 'nearest' });
  });

  async function copy() {
    input?.select();
    await navigator.clipboard.writeText(secret);
    copied = true;
  }
</script>

<div class="secret" role="status">
  <p><strong>{label}.</strong> {note} Copy it now: it is not shown again.</p>
  <div>
    <input bind:this={input} readonly aria-label={label} value={secret} />
    <Button icon={copied ? 'check' : undefined} onclick={copy}>{copied ? 'Copied' : 'Copy'}</Button>
  </div>
</div>

<style>
  .secret {
    display: grid;
    gap: 8px;
    padding: 12px;
    border-radius: var(--radius);
    background: var(--accent-wash);
  }
  .secret > div {
    display: flex;
    gap: 8px;
  }
  input {
    flex: 1;
    width: 0;
    padding: 0 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    outline-offset: -1px;
    font-size: var(--small);
    background: var(--raised);
  }
</style>
