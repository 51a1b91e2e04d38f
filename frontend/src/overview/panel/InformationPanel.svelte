<!-- @component The selected label's words above the selected image, or else what to do next. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Command } from '../../review/keys';
  import type { Review } from '../../review/review.svelte';
  import { Tools } from '../../review/tools.svelte';
  import Workings from '../../review/Workings.svelte';
  import { useKeys } from '../../ui/keys.svelte';
  import LabelPanel from '../../words/LabelPanel.svelte';
  import type { Bench } from '../bench.svelte';
  import type { Edits } from '../edits.svelte';
  import ImagePanel from './ImagePanel.svelte';
  import NextSteps from './NextSteps.svelte';

  interface Props {
    bench: Bench;
    edits: Edits;
    review: Review;
    full: boolean;
  }

  let { bench, edits, review, full = $bindable() }: Props = $props();
  const { project, address } = $derived(bench);
  const { imageId, label } = $derived(review);
  const tools = untrack(() => new Tools(review));
  let panel: HTMLElement;

  const SHARED: Command[] = ['zoomIn', 'zoomOut', 'fit', 'move', 'resize'];

  /** The tree, the rows and the grid use some of the editor's keys. The pointer decides. */
  tools.yields = (command, event) => {
    if (command === 'undo') return edits.undoesNext;
    if (command === 'redo') return edits.redoesNext;
    if (command === 'escape') return !tools.drawing;
    if (imageId === undefined) return true;
    if (full || panel.matches(':hover, :focus-within')) return false;
    const elsewhere = address.place.row !== undefined || (event.target as Element).closest('main');
    return !!elsewhere && (SHARED.includes(command) || /^(Arrow|Enter|Backspace)/.test(event.key));
  };

  $effect(() => {
    if (imageId === undefined) full = false;
  });

  useKeys('Overview', [
    {
      keys: ['E'],
      does: 'Show the image at full size, or in the panel',
      run: () => imageId !== undefined && void (full = !full),
    },
  ]);
</script>

<aside bind:this={panel} aria-label="Information" data-tour="panel">
  {#if label !== undefined}
    <div class={{ above: imageId !== undefined }} inert={full}>
      <LabelPanel {project} {address} />
    </div>
  {/if}
  {#if imageId !== undefined}
    <ImagePanel id={imageId} {review} {tools} bind:full />
  {:else if label === undefined && bench.rows.length}
    <NextSteps {bench} />
  {/if}
</aside>
<Workings {review} {tools} unlisted={['filter', 'escape']} />

<style>
  aside,
  div {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  aside {
    border-left: 1px solid var(--line);
  }
  div {
    flex: 1;
    overflow-y: auto;
  }
  .above {
    flex: none;
    max-height: 34%;
    border-bottom: 1px solid var(--line);
  }
</style>
