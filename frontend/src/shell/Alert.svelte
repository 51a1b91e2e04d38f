<!-- @component One line of what went wrong, with what can be done about it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from '../ui/Icon.svelte';

  interface Props {
    title: string;
    reason: string | null;
    children?: Snippet;
  }

  const { title, reason, children }: Props = $props();
</script>

<div role="alert">
  <Icon name="warning" />
  <p><strong>{title}.</strong> {reason}</p>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
    color: var(--warning);
    background: var(--warning-wash);
  }
  p {
    flex: 1;
    padding: 4px 0;
    overflow-wrap: anywhere;
  }
</style>
