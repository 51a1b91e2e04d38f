<!-- @component A row's representatives, side by side at one height. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { flip } from 'svelte/animate';
  import { fade } from 'svelte/transition';
  import type { ImageRow, Representative } from '../../api/client';
  import Tile from '../../images/Tile.svelte';
  import type { Review } from '../../review/review.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { rove } from '../../ui/rove';
  import { duration } from '../motion';
  import { aspectOf, GAP } from './layout';

  interface Props {
    row: ImageRow;
    review: Review;
    height: number;
    labels?: number[];
    /** Wraps each picture. */
    slot?: Snippet<[Representative, Snippet]>;
  }

  const { row, review, height, labels, slot }: Props = $props();
</script>

<ul
  style:gap="{GAP}px"
  style:height="{height}px"
  aria-label="Representatives"
  {@attach rove('[data-image]', { ArrowLeft: -1, ArrowRight: 1 })}
>
  {#each row.representatives as one, index (one.image.id)}
    <li
      style:width="{aspectOf(one.image) * height}px"
      animate:flip={{ duration: duration() }}
      in:fade={{ duration: duration() }}
    >
      {#snippet picture()}<Tile
          card={one.image}
          {review}
          {labels}
          first={!index}
          small={height < 48}
        />{/snippet}
      {#if slot}
        {@render slot(one, picture)}
      {:else}
        {@render picture()}
        {#if one.pinned}<i role="img" aria-label="Pinned"><Icon name="pin" size={10} /></i>{/if}
      {/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
  }
  li {
    position: relative;
  }
  i {
    position: absolute;
    top: 2px;
    left: 2px;
    display: grid;
    padding: 2px;
    border-radius: 3px;
    color: var(--photo-paper);
    background: var(--accent-fill);
    pointer-events: none;
  }
</style>
