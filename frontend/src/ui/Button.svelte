<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon, { type IconName } from './Icon.svelte';

  interface Props extends HTMLButtonAttributes {
    look?: 'plain' | 'bare' | 'primary';
    icon?: IconName;
    /** The key that does the same. */
    key?: string;
  }

  const { look = 'plain', icon, key, children, ...rest }: Props = $props();
</script>

<button type="button" class={[look, { square: !children }]} {...rest}>
  {#if icon}<Icon name={icon} />{/if}
  {@render children?.()}
  {#if key}<kbd aria-hidden="true">{key}</kbd>{/if}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    max-width: 100%;
    height: 28px;
    padding: 0 8px;
    border-radius: var(--radius);
    font-weight: 500;
    white-space: nowrap;
    transition: background-color 80ms;
  }
  button:hover:enabled {
    background: var(--wash);
  }
  .square {
    width: 28px;
    padding: 0;
    color: var(--quiet);
  }
  .plain {
    border: 1px solid var(--edge);
    color: var(--text);
    background: var(--raised);
  }
  button[aria-pressed='true']:enabled {
    border-color: var(--accent);
    color: var(--accent);
    background: var(--accent-wash);
  }
  .primary {
    padding: 0 16px;
    color: white;
    background: var(--accent-fill);
  }
  .primary:hover:enabled {
    background: color-mix(in oklab, var(--accent-fill), black 12%);
  }
</style>
