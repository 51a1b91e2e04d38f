<!-- @component The images behind a link, by the way in which captions and detections differ. -->
<script lang="ts">
  import type { ImageCard, LinkSide } from '../../api/client';
  import type { Review } from '../../review/review.svelte';
  import Button from '../../ui/Button.svelte';
  import type { Bench } from '../bench.svelte';
  import Heading from '../Heading.svelte';
  import type { LinkPlace } from './address';
  import Side from './Side.svelte';

  const { bench, review, link }: { bench: Bench; review: Review; link: LinkPlace } = $props();
  const SIDES = ['not_detected', 'not_captioned', 'matched'] as const;

  const line = $derived(bench.linked);
  const row = $derived(bench.rows.find(({ key }) => key === link.row));
  const labelName = $derived(
    bench.project.summary.labels.find(({ id }) => `l${id}` === `${link.nodes}`)?.name,
  );
  const title = $derived(
    `${line ? bench.nameOf(line.key) : (labelName ?? 'A group of labels')} in “${row?.name ?? 'a cluster'}”`,
  );
  const shown: Partial<Record<LinkSide, ImageCard[]>> = $state({});

  $effect(() => review.follow(SIDES.flatMap((side) => shown[side] ?? [])));

  function openGrid() {
    const key = link.row; // Selecting closes the link.
    if (line && line.kind !== 'stack') bench.select(line);
    bench.openRow(key);
  }
</script>

<Heading>
  <Button look="bare" icon="left" onclick={() => bench.openRow()}>All rows</Button>
  <h2 class="clipped" {title}>{title}</h2>
  <span></span>
  <Button look="bare" icon="grid" onclick={openGrid}>Open the grid</Button>
</Heading>
<div>
  {#each SIDES as side (side)}
    {#if side === 'matched' || bench.read.data?.captioned !== false}
      <Side {review} {link} {side} labels={line?.label_ids} onshow={(on) => (shown[side] = on)} />
    {/if}
  {/each}
</div>

<style>
  span {
    flex: 1;
  }
  div {
    flex: 1;
    overflow-y: auto;
  }
</style>
