<!-- @component The legend below a part of the Overview. Its children are list items. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { label, children }: { label: string; children: Snippet } = $props();
</script>

<ul class="quiet" aria-label={label}>{@render children()}</ul>

<style>
  ul {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: 0 12px;
    min-height: 33px;
    padding: 6px 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
    white-space: nowrap;
  }
  ul > :global(li) {
    display: flex;
    align-items: center;
    gap: 5px;
  }
</style>
