<!-- @component Where captions and detections disagree: tree, links, rows and information panel. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import GridView from '../grid/GridView.svelte';
  import { commandOf } from '../review/keys';
  import type { Review } from '../review/review.svelte';
  import Results from '../search/Results.svelte';
  import SearchBar from '../search/SearchBar.svelte';
  import { isSearch, NO_SEARCH } from '../shell/place';
  import type { ViewProps } from '../shell/view';
  import ToFirstRound from '../start/ToFirstRound.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { Bench } from './bench.svelte';
  import type { Edits } from './edits.svelte';
  import LastEdit from './LastEdit.svelte';
  import { parseLink } from './links/address';
  import LinkImages from './links/LinkImages.svelte';
  import InformationPanel from './panel/InformationPanel.svelte';
  import Matrix from './rows/Matrix.svelte';
  import Strip from './rows/Strip.svelte';
  import TreePane from './tree/TreePane.svelte';

  const props: ViewProps & { review: Review; edits: Edits } = $props();
  const { project, address, review, edits } = untrack(() => props);
  const bench = new Bench(project, address);
  let treeTop = $state(0);
  let full = $state(false);

  const linkText = $derived(address.place.link);
  const link = $derived(parseLink(linkText));
  const middle = $derived.by(() => {
    if (isSearch(address.place)) return 'search';
    return address.place.row !== undefined ? 'grid' : link ? 'link' : 'rows';
  });

  // What was under the pointer may be gone without a word.
  $effect(() => {
    void [middle, full];
    bench.hovered = undefined;
  });

  $effect(() => {
    review.favoured = (bench.linked ?? bench.selected)?.label_ids ?? [];
    return () => (review.favoured = []);
  });

  function stepBack() {
    if (full) full = false;
    else if (review.imageId !== undefined) review.close();
    else if (middle === 'search') address.go(NO_SEARCH);
    else if (middle !== 'rows') bench.openRow();
    else bench.select();
  }

  function onkeydown(event: KeyboardEvent) {
    const command = event.repeat ? undefined : commandOf(event);
    if (command === 'undo' && edits.undoesNext) edits.undo();
    else if (command === 'redo' && edits.redoesNext) edits.redo();
    else if (command === 'escape') stepBack();
    else return;
    event.preventDefault();
  }

  useKeys('Overview', [{ keys: ['Escape'], does: 'Close the image, grid, link or selection' }]);
</script>

<div class="screen">
  <main inert={full}>
    <search data-tour="search"><SearchBar {project} {address} {review} /></search>
    <div class="middle">
      <TreePane {bench} {edits} onscroll={(top) => (treeTop = top)} />
      <div class={['images', { apart: middle !== 'rows' }]} data-tour="images">
        {#if middle === 'search'}
          <Results {project} {address} {review} />
        {:else if middle === 'grid'}
          <Strip {bench} {edits} {review} />
          <GridView {project} {address} {review} />
        {:else if link}
          {#key linkText}<LinkImages {bench} {review} {link} />{/key}
        {:else}
          <Loaded read={bench.read} what="the overview">
            {#snippet children({ round, rows })}
              {#if rows.length}
                <Matrix {bench} {edits} {review} {treeTop} />
              {:else if round === null}
                <Notice title="There is no detector yet">
                  <ToFirstRound {project} {address} then="Its clusters will appear here." />
                </Notice>
              {:else}
                <Notice title="This round has no images to show">
                  <p>Test images are never shown here. Import others, and press Update.</p>
                </Notice>
              {/if}
            {/snippet}
          </Loaded>
        {/if}
      </div>
    </div>
    <LastEdit {edits} />
  </main>
  <InformationPanel {bench} {edits} {review} bind:full />
</div>

<!-- On the window, after the document: the views' own keys come first. -->
<svelte:window {onkeydown} />

<style>
  .screen {
    --panel-width: clamp(328px, 23vw, 560px);
    position: relative;
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) var(--panel-width);
    min-height: 0;
  }
  main,
  .images {
    position: relative;
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .apart {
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
    grid-template: minmax(0, 1fr) / clamp(264px, 21vw, 400px) minmax(0, 1fr);
    min-height: 0;
  }
</style>
