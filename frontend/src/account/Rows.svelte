<!-- @component People, tokens or invitations: each a name with a note, and its controls. -->
<script lang="ts" generics="T extends { id: string | number }">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    items: T[];
    describe: (item: T) => { name: string; note?: string };
    /** Said in place of an empty list. */
    none?: string;
    controls: Snippet<[T]>;
  }

  const { label, items, describe, none, controls }: Props = $props();
</script>

{#if items.length}
  <ul aria-label={label}>
    {#each items as item (item.id)}
      {const { name, note } = $derived(describe(item))}
      <li>
        <div>
          <b class="clipped" title={name}>{name}</b>
          {#if note}<small class="quiet clipped" title={note}>{note}</small>{/if}
        </div>
        {@render controls(item)}
      </li>
    {/each}
  </ul>
{:else if none}
  <p class="quiet">{none}</p>
{/if}

<style>
  li {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 44px;
    padding: 4px 0;
    border-top: 1px solid var(--line);
  }
  div {
    display: grid;
    flex: 1;
  }
  b {
    font-weight: 500;
  }
  small {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
