<!-- @component Offers the tour until it is taken or turned down. -->
<script lang="ts">
  import type { Address } from '../shell/address.svelte';
  import Button from '../ui/Button.svelte';
  import { closeOffer, isOffered, startTour } from './start';

  const { address }: { address: Address } = $props();
  let offered = $state(isOffered());

  function answer(wanted: boolean) {
    offered = false;
    if (wanted) void startTour(address);
    else closeOffer();
  }
</script>

{#if offered}
  <div>
    <p>New here?</p>
    <Button onclick={() => answer(true)}>Take the tour</Button>
    <Button
      look="bare"
      icon="cross"
      aria-label="No tour"
      title="No tour. It stays in the list of keys (?)."
      onclick={() => answer(false)}
    />
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    gap: 4px;
    margin: auto 8px 8px;
    padding: 6px 6px 6px 12px;
    border-radius: 8px;
    background: var(--accent-wash);
  }
  p {
    flex: 1;
  }
</style>
