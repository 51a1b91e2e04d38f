<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** Beside the title: a legend or a control. */
    aside?: Snippet;
    /** How to read it. */
    note?: string;
    children: Snippet;
  }

  const { title, aside, note, children }: Props = $props();
</script>

<section aria-label={title}>
  <header>
    <h3>{title}</h3>
    {@render aside?.()}
  </header>
  {@render children()}
  {#if note}<p class="quiet">{note}</p>{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
    padding: 12px 16px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--panel);
  }
  header {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 24px;
  }
  h3 {
    flex: none;
    margin-right: auto;
  }
  p {
    margin-top: auto;
    font-size: var(--small);
    line-height: 16px;
  }
</style>
