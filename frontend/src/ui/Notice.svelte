<!-- @component Fills an area that has nothing to show: says why, and offers the next step. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    busy?: boolean;
    children?: Snippet;
  }

  const { title, busy = false, children }: Props = $props();
</script>

<div class={['notice', { busy }]} role="status">
  <h2>{title}</h2>
  {@render children?.()}
</div>

<style>
  .notice {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 12px;
    padding: 24px;
    text-align: center;
    color: var(--quiet);
    overflow-wrap: anywhere;
  }
  .notice > :global(p) {
    max-width: 440px;
  }
  h2 {
    font-size: 15px;
    color: var(--text);
  }
  /* A quick load shows no flash of text. */
  .busy h2 {
    font-size: inherit;
    font-weight: 400;
    color: inherit;
    animation: appear 200ms 300ms backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
