<!-- @component The disagreements that wait for a reviewer. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Card from '../../rounds/Card.svelte';
  import type { Address } from '../../shell/address.svelte';
  import Button from '../../ui/Button.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { count } from '../../ui/words';
  import { formatDispute } from '../places';
  import type { DisputeListing, Session } from '../types';
  import { REASONS } from '../wording';

  interface Props {
    address: Address;
    read: ComponentProps<typeof Loaded<{ total: number; items: DisputeListing[] }>>['read'];
    focus?: Session;
  }

  const { address, read, focus }: Props = $props();
  const SHOWN = 12;
  const open = (one?: DisputeListing) => one && address.go({ dispute: formatDispute(one) });
</script>

<Card title="Disagreements">
  {#snippet aside()}
    {#if read.data?.total}
      <Button onclick={() => open(read.data?.items[0])}>Settle {count(read.data.total)}</Button>
    {/if}
  {/snippet}
  <Loaded {read} what="the disagreements">
    {#snippet children({ items })}
      {#if items.length}
        <ul>
          {#each items.slice(0, SHOWN) as one (formatDispute(one))}
            {const people = $derived(one.people.join(', '))}
            <li>
              <button title="{one.image.name}: {people}" onclick={() => open(one)}>
                <img src={one.image.thumbnail_url} alt={one.image.name} loading="lazy" />
                <span class="clipped">{REASONS[one.reason].short}</span>
                <span class="clipped quiet">{people}</span>
              </button>
            </li>
          {/each}
        </ul>
      {:else}
        <p class="quiet">Nothing to settle{focus ? ` in “${focus.name}”` : ''}.</p>
      {/if}
    {/snippet}
  </Loaded>
</Card>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(128px, 1fr));
    margin: 0 -4px;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: 100%;
    padding: 4px;
    border-radius: 8px;
    font-size: var(--small);
    line-height: 16px;
  }
  button:hover {
    background: var(--wash);
  }
  img {
    width: 100%;
    margin-bottom: 4px;
    aspect-ratio: 4 / 3;
    border-radius: 4px;
    background: var(--stage);
    object-fit: contain;
  }
</style>
