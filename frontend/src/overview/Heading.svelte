<!-- @component The bar above a part of the Overview. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: 36px;
    padding: 0 8px 0 12px;
    white-space: nowrap;
  }
  div > :global(button:first-child) {
    margin-left: -8px;
  }
</style>
