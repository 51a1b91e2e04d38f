<!-- @component Where captions and detections disagree: tree, links, rows and information panel. -->
<script lang="ts">
  import GridView from '../grid/GridView.svelte';
  import type { Review } from '../review/review.svelte';
  import Results from '../search/Results.svelte';
  import SearchBar from '../search/SearchBar.svelte';
  import { isSearch } from '../shell/place';
  import type { ViewProps } from '../shell/view';
  import LabelPanel from '../words/LabelPanel.svelte';

  const { project, address, review }: ViewProps & { review: Review } = $props();
  const { place } = $derived(address);
</script>

<div class="screen">
  <main>
    <search><SearchBar {project} {address} /></search>
    <div class="middle">
      <div class="tree"></div>
      <div class="images">
        {#if isSearch(place)}
          <Results {project} {address} />
        {:else if place.row !== undefined}
          <GridView {project} {address} />
        {/if}
      </div>
    </div>
  </main>
  <aside aria-label="Information">
    {#if place.label !== undefined}<LabelPanel {project} {address} />{/if}
    {review.imageId}
  </aside>
</div>

<style>
  .screen {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(328px, 23vw, 520px);
    min-height: 0;
  }
  main,
  aside,
  .images {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  aside,
  .images {
    border-left: 1px solid var(--line);
  }
  search {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: 44px;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
  }
  .middle {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 240px minmax(0, 1fr);
    min-height: 0;
  }
</style>
