<!-- @component How many clusters there are, and the threshold from which links are red. -->
<script lang="ts">
  import { sum } from 'd3-array';
  import MakeSession from '../../team/making/MakeSession.svelte';
  import { queueOffer } from '../../team/making/offers';
  import Slider from '../../ui/Slider.svelte';
  import { count, counted } from '../../ui/words';
  import type { Bench } from '../bench.svelte';
  import Heading from '../Heading.svelte';
  import { isRed } from '../links/layout';

  const { bench }: { bench: Bench } = $props();
  const { rows, links, threshold } = $derived(bench);
  const red = $derived(links.filter((link) => isRed(link, threshold)).length);
  const images = $derived(sum(rows, (row) => row.size));
  const { project, address } = $derived(bench);
  const label = $derived(project.summary.labels.find(({ id }) => id === address.place.label));
</script>

<Heading>
  <h2>Images</h2>
  <span class="total quiet figure">{count(images)} in {counted(rows.length, 'cluster')}</span>
  {#if bench.read.data?.captioned}
    <span class="threshold quiet figure">
      <Slider
        label="{count(red)} of {counted(links.length, 'link')} red, from a mismatch rate of"
        name="Mismatch rate from which links are red"
        min={0}
        step={0.01}
        value={threshold}
        onchange={(threshold) => bench.address.amend({ threshold })}
      />
    </span>
  {:else}
    <span class="threshold quiet">Without captions there are no mismatches</span>
  {/if}
  {#if label}
    {const offer = () => queueOffer(false, label)}
    <MakeSession {project} {address} {offer} of="this label’s images" look="icon" />
  {/if}
</Heading>

<style>
  .threshold {
    margin: 0 8px 0 auto;
  }
  .total,
  .threshold {
    font-size: var(--small);
  }
</style>
