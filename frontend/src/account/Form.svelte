<!-- @component Fields and the button that sends them. What was typed stays when it is refused. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../ui/Button.svelte';
  import Refusal from './Refusal.svelte';

  interface Props {
    action: string;
    /** Resolves to the reason if it did not work. */
    send: () => Promise<string | undefined>;
    /** On one line. */
    inline?: boolean;
    children?: Snippet;
  }

  const { action, send, inline = false, children }: Props = $props();
  let busy = $state(false);
  let refusal: string | undefined = $state();

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) return;
    [busy, refusal] = [true, undefined];
    refusal = await send();
    busy = false;
  }
</script>

<form class={{ inline }} method="post" aria-label={action} aria-busy={busy} {onsubmit}>
  {@render children?.()}
  {#if !inline}<Refusal reason={refusal} />{/if}
  <Button look={inline ? 'plain' : 'primary'} type="submit">{action}</Button>
</form>
{#if inline}<Refusal reason={refusal} />{/if}

<style>
  form {
    display: grid;
    gap: 12px;
  }
  form > :global(button) {
    height: 32px;
  }
  .inline {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 8px;
  }
  [aria-busy='true'] > :global(button) {
    cursor: progress;
    opacity: 0.8;
  }
</style>
