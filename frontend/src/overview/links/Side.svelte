<!-- @component One side of a link's images, a page at a time. -->
<script lang="ts">
  import { api, type ImageCard, type LinkSide } from '../../api/client';
  import { Read } from '../../api/read.svelte';
  import Tile from '../../images/Tile.svelte';
  import { MISMATCH_KINDS } from '../../review/marks';
  import type { Review } from '../../review/review.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { rove } from '../../ui/rove';
  import { count } from '../../ui/words';
  import type { LinkPlace } from './address';

  interface Props {
    review: Review;
    link: LinkPlace;
    side: LinkSide;
    labels?: number[];
    onshow: (cards: ImageCard[]) => void;
  }

  const { review, link, side, labels, onshow }: Props = $props();
  const COLUMNS = 6;
  const PAGE = 2 * COLUMNS;
  const KINDS = { ...MISMATCH_KINDS, matched: { icon: 'check', words: 'Matched' } } as const;
  const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

  let offset = $state(0);
  const { project } = $derived(review);
  const { icon, words } = $derived(KINDS[side]);
  // svelte-ignore state_referenced_locally
  const read = new Read(
    project,
    () => ({ node: link.nodes, row: link.row, side, offset, limit: PAGE }),
    (query) =>
      api.GET('/api/projects/{project}/workbench/images', {
        params: { path: { project: project.name }, query },
      }),
  );
  const total = $derived(read.data?.counts[side === 'matched' ? 'matches' : side]);

  $effect(() => onshow(read.data?.[side] ?? []));
  // Decisions shorten the list, perhaps to before this page.
  $effect(() => {
    if (offset && total !== undefined && offset >= total) offset -= PAGE;
  });
</script>

{#snippet turn(icon: 'left' | 'right', name: string, by: number)}
  <Button
    look="bare"
    {icon}
    aria-label={name}
    title={name}
    disabled={offset + by < 0 || offset + by >= (total ?? 0)}
    onclick={() => (offset += by)}
  />
{/snippet}

<section aria-label={words}>
  <header>
    <h3 class={{ red: side !== 'matched' && total }}><Icon name={icon} size={14} />{words}</h3>
    {#if total !== undefined}<span class="total quiet figure">{count(total)}</span>{/if}
    {#if total && total > PAGE}
      <span class="quiet figure">{count(offset + 1)}–{count(Math.min(offset + PAGE, total))}</span>
      {@render turn('left', 'Previous page', -PAGE)}
      {@render turn('right', 'Next page', PAGE)}
    {/if}
  </header>
  <Loaded {read} what="these images">
    {#snippet children(found)}
      <ul {@attach rove('button', STEPS)} style:--columns={COLUMNS}>
        {#each found[side] as card, index (card.id)}
          <li><Tile {card} {review} {labels} first={!index} /></li>
        {:else}
          <li class="none quiet">None.</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    padding: 4px 12px 12px;
  }
  section:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  header,
  h3 {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 36px;
  }
  .red {
    color: var(--mismatch);
  }
  .total {
    margin-right: auto;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    gap: 8px 6px;
  }
  li:not(.none) {
    aspect-ratio: 6 / 5;
  }
</style>
