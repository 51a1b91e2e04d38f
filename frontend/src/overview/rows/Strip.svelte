<!-- @component The open row's representatives above its grid, where they can be replaced. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { me } from '../../account/me.svelte';
  import type { Representative } from '../../api/client';
  import { imageSlot } from '../../images/drag';
  import type { Review } from '../../review/review.svelte';
  import MakeSession from '../../team/making/MakeSession.svelte';
  import { clusterOffer } from '../../team/making/offers';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { useKeys } from '../../ui/keys.svelte';
  import type { Bench } from '../bench.svelte';
  import type { Edits } from '../edits.svelte';
  import Heading from '../Heading.svelte';
  import { filling } from './layout';
  import Pictures from './Pictures.svelte';
  import RowTitle from './RowTitle.svelte';

  const { bench, edits, review }: { bench: Bench; edits: Edits; review: Review } = $props();
  let width = $state(0);
  let height = $state(0);
  const row = $derived(bench.rows.find(({ key }) => key === bench.address.place.row));
  const { imageId } = $derived(review);
  const own = $derived(row?.representatives.find(({ image }) => image.id === imageId));
  const target = $derived(own ?? row?.representatives.findLast(({ pinned }) => !pinned));

  function pin({ slot }: Representative, image_id: number | null) {
    if (!row) return;
    const title = `${image_id === null ? 'Unpinned an image of' : 'Pinned an image to'} “${row.name}”`;
    edits.make(title, { kind: 'pin', key: row.key, slot, image_id });
  }

  function pinSelected() {
    if (target && imageId !== undefined) pin(target, target.pinned ? null : imageId);
  }

  useKeys('Overview', [
    {
      keys: ['Shift+P'],
      needs: 'reviewer',
      does: 'Pin or unpin the image as a representative',
      run: pinSelected,
    },
  ]);
</script>

{#snippet slot(one: Representative, picture: Snippet)}
  <div class="slot" {@attach imageSlot(({ id }) => pin(one, id))}>
    {@render picture()}
    {#if one.pinned}
      <button
        aria-label="Unpin {one.image.name}"
        title="Pinned. Click to unpin."
        onclick={() => pin(one, null)}
      >
        <Icon name="pin" size={12} />
      </button>
    {/if}
  </div>
{/snippet}

<section aria-label="Representatives of the open row">
  <Heading>
    <Button look="bare" icon="left" onclick={() => bench.openRow()}>All rows</Button>
    {#if row}<RowTitle {row} {bench} {edits} />{/if}
    {#if me.may('reviewer')}
      <Button
        look="bare"
        icon="pin"
        title="Show the selected image in this row (Shift+P), or drag one from the grid onto the picture to replace"
        disabled={imageId === undefined || !target}
        onclick={pinSelected}
      >
        {own?.pinned ? 'Unpin' : 'Pin'}
      </Button>
    {/if}
    {#if row}
      {const { project, address } = $derived(bench)}
      {const offer = () => clusterOffer(row, address.place.label)}
      <MakeSession {project} {address} {offer} of="this cluster" look="icon" />
    {/if}
  </Heading>
  <div class="pictures" bind:clientWidth={width} bind:clientHeight={height}>
    {#if row}
      <Pictures
        {row}
        {review}
        height={Math.min(filling(row, width), height)}
        labels={bench.selected?.label_ids}
        slot={me.may('reviewer') ? slot : undefined}
      />
    {/if}
  </div>
</section>

<style>
  section {
    flex: none;
    border-bottom: 1px solid var(--line);
  }
  .pictures {
    height: clamp(48px, 7vh, 96px);
    margin: 0 12px 8px;
  }
  .slot {
    height: 100%;
    border-radius: 4px;
  }
  :global(.carrying) .slot {
    outline: 1px dashed var(--accent);
    outline-offset: 1px;
  }
  :global(.carrying) .slot:global(.receiving) {
    outline: 3px solid var(--accent);
  }
  button {
    position: absolute;
    top: 2px;
    left: 2px;
    display: grid;
    padding: 3px;
    border-radius: 4px;
    color: var(--photo-paper);
    background: var(--accent-fill);
  }
</style>
