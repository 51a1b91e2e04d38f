<!-- @component The one thing on a page that is shown before signing in. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <h2>{title}</h2>
  {@render children()}
</section>

<style>
  section {
    display: grid;
    gap: 16px;
    width: 380px;
    margin: auto;
    padding: 28px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
    overflow-wrap: anywhere;
  }
  h2 {
    font-size: 18px;
    line-height: 24px;
  }
</style>
