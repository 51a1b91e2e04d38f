<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, total, children }: { title: string; total?: number; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <h2>
    {title}
    {#if total}<span class="quiet figure">{total}</span>{/if}
  </h2>
  {@render children()}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 12px 16px 16px;
    overflow-wrap: anywhere;
  }
  section:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  span {
    margin-left: 4px;
    font-weight: 400;
  }
</style>
