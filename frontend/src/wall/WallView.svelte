<!-- @component A screenful of one label's crops: click the wrong ones, and accept the rest. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { ASK_AGAIN_MS } from '../api/read.svelte';
  import LabelName from '../labels/LabelName.svelte';
  import ReachLine from '../reach/ReachLine.svelte';
  import { KEYS } from '../review/keys';
  import LastAction from '../review/LastAction.svelte';
  import type { Review } from '../review/review.svelte';
  import StrokeSample from '../review/StrokeSample.svelte';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { layOutSheet, tally } from './sheet';
  import Sheet from './Sheet.svelte';
  import type { Wall } from './wall.svelte';
  import WallLabels from './WallLabels.svelte';

  const { review, wall }: { review: Review; wall: Wall } = $props();
  const { project, address, desk } = $derived(review);
  let width = $state(0);
  let height = $state(0);
  let status = $state('');

  const layout = $derived(layOutSheet(width, height));
  const capacity = $derived(layout.capacity);
  const sheet = $derived(wall.open.slice(0, capacity));
  const due = $derived(tally(wall.deedsOn(sheet).map(({ act }) => act)));
  const saving = $derived(desk.outbox.pending.length > 0);
  const next = $derived(wall.labels.find(({ label_id }) => label_id !== wall.label)?.label_id);
  const preparing = $derived(wall.failure?.status === 503 ? wall.failure.message : undefined);
  const read = $derived({
    data: sheet.length || wall.ended ? sheet : undefined,
    failure: sheet.length || preparing ? undefined : wall.failure,
    preparing: sheet.length ? undefined : preparing,
    reload: () => wall.load(capacity),
  });

  $effect(() => {
    void [wall, project.footing];
    if (capacity && !saving) untrack(() => wall.load(capacity));
  });
  $effect(() => {
    if (wall.failure?.status !== 503) return;
    const timer = setTimeout(read.reload, ASK_AGAIN_MS);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    for (const { crop } of wall.open.slice(capacity, 2 * capacity)) new Image().src = crop.url;
  });

  const accept = () => (status = wall.accept(sheet) ?? status);

  function revisit(verb: string, step?: { title: string }) {
    if (step) status = `${verb}: ${step.title}`;
  }
  const undo = () => revisit('Undone', desk.undo());
  const redo = () => revisit('Redone', desk.redo());
  const once = (deed: () => unknown) => (event: KeyboardEvent) => void (event.repeat || deed());

  /** On a crop, Enter would otherwise press it. */
  function onkeydowncapture(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.target as Element).matches('[data-crop]')) return;
    event.preventDefault();
    once(accept)(event);
  }

  useKeys('Wall', [
    { keys: ['Enter', 'C'], does: 'Accept the crops that are not marked', run: once(accept) },
    { ...KEYS.Decide.undo, run: once(undo) },
    { ...KEYS.Decide.redo, run: once(redo) },
    KEYS['Get around'].filter,
  ]);
</script>

<svelte:window {onkeydowncapture} />

<WallLabels {review} {wall} />
<main>
  <div class="bar">
    {#if wall.label !== undefined}
      <h2><LabelName id={wall.label} name={project.labelName(wall.label)} /></h2>
      <p class="quiet">Click the wrong ones, then accept the rest.</p>
    {/if}
    <LastAction {desk} {status} onundo={undo} onredo={redo} />
  </div>
  <div class="frame" bind:clientWidth={width} bind:clientHeight={height}>
    <Loaded {read} what="the crops">
      {#if sheet.length}
        <Sheet {project} {address} {wall} {sheet} {layout} />
      {:else}
        <Notice title="No confident detection is left to check">
          {#if next === undefined}
            <p>The next update learns from your answers, and finds more.</p>
          {:else}
            <Button onclick={() => review.filter(next)}>
              Go on with <LabelName id={next} name={project.labelName(next)} />
            </Button>
          {/if}
        </Notice>
      {/if}
    </Loaded>
  </div>
  <footer class="bar">
    <span class="legend quiet"><StrokeSample stroke="dashed" />Detection, with its confidence</span>
    <div class="reach"><ReachLine {review} /></div>
    <span class="quiet figure">{due && `To save: ${due}`}</span>
    <Button key="Enter" icon="check" disabled={!due} onclick={accept}>Accept the rest</Button>
  </footer>
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    grid-column: span 2;
    border-left: 1px solid var(--line);
  }
  .bar,
  .legend,
  h2 {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .bar {
    flex: none;
    height: 44px;
    padding: 0 8px 0 12px;
    white-space: nowrap;
  }
  h2 {
    max-width: 30%;
    font-size: 15px;
  }
  .frame {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
    border-block: 1px solid var(--line);
    background: var(--stage);
  }
  footer > span {
    font-size: var(--small);
  }
  .reach {
    flex: 1;
    min-width: 0;
  }
</style>
