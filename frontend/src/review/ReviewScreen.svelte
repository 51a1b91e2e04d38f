<!-- @component The queue, one image and its panel, with the keys that work on them. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Editor from '../editor/Editor.svelte';
  import { clamp } from '../editor/geometry';
  import { labelColour } from '../labels/colour';
  import Picker from '../ui/Picker.svelte';
  import CompleteDialog from './CompleteDialog.svelte';
  import { type Command, commandOf, listKeys } from './keys';
  import Legend from './Legend.svelte';
  import NoImage from './NoImage.svelte';
  import Panel from './panel/Panel.svelte';
  import QueueList from './QueueList.svelte';
  import { type Review, THRESHOLD_STEP } from './review.svelte';
  import Toolbar from './Toolbar.svelte';
  import { Tools } from './tools.svelte';

  const { review }: { review: Review } = $props();
  const tools = untrack(() => new Tools(review));
  const { project, image } = $derived(review);
  const round = $derived(project.summary.round?.number);
  const imageCount = $derived(project.summary.images);
  let listedRound = untrack(() => round);

  listKeys();
  $effect(() => {
    void [review.label, imageCount];
    const newRound = round !== listedRound;
    listedRound = round;
    untrack(() => review.refresh(newRound));
  });
  $effect(() => {
    const id = review.imageId;
    tools.putDown();
    if (id !== undefined) untrack(() => review.desk.load(id));
  });
  $effect(() => review.settle());
  $effect(() => {
    if (review.position >= 0 && review.queue.cards.length) untrack(() => review.preload());
  });

  const shift = (by: number) =>
    review.setThreshold(clamp(Math.round((review.threshold + by) * 100) / 100, THRESHOLD_STEP, 1));

  /** A held key repeats these, and never a decision. */
  const moves: Partial<Record<Command, () => void>> = {
    nextImage: () => review.stepImage(1),
    previousImage: () => review.stepImage(-1),
    nextBox: () => review.stepBox(1),
    previousBox: () => review.stepBox(-1),
    lower: () => shift(-THRESHOLD_STEP),
    raise: () => shift(THRESHOLD_STEP),
  };
  const deeds: Partial<Record<Command, () => void>> = {
    confirm: () => review.selected && tools.confirm(review.selected, true),
    reject: () => review.selected && tools.reject(review.selected, true),
    relabel: () => review.selected && tools.relabel(review.selected, true),
    absent: () => image && tools.say('absent', review.mismatch?.label_id, true),
    present: () => image && tools.say('present', review.mismatch?.label_id, true),
    complete: () => image && tools.requestComplete(true),
    draw: () => tools.toggleDrawing(tools.drawing?.label),
    undo: () => tools.undo(),
    redo: () => tools.redo(),
    escape: () => (tools.drawing ? tools.putDown() : review.select()),
  };

  function onkeydown(event: KeyboardEvent) {
    const command = commandOf(event);
    const action = command && (moves[command] ?? deeds[command]);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || command in moves) action();
  }

  // A clicked button gives up the focus, so that Enter confirms a box and does not click again.
  function onclick(event: MouseEvent) {
    if (event.detail)
      (event.target as Element).closest<HTMLElement>('button, [type=range]')?.blur();
  }
</script>

<svelte:window {onkeydown} onclickcapture={onclick} />

<div>
  <QueueList {review} />
  <main>
    {#if image}
      <Toolbar {image} {review} {tools} />
      {#key image.id}<Editor {image} {review} {tools} />{/key}
      <Legend {review} />
    {:else}
      <NoImage {review} />
    {/if}
  </main>
  <aside aria-label="This image">
    {#if image}{#key image.id}<Panel {image} {review} {tools} />{/key}{/if}
  </aside>
</div>

{#if tools.question}
  {const { title, labels, answer, at } = $derived(tools.question)}
  <Picker
    label={title}
    options={labels.map((id) => ({ id, name: project.labelName(id), colour: labelColour(id) }))}
    {at}
    onpick={({ id }) => answer(id)}
    onclose={() => tools.putDown()}
  />
{/if}
{#if tools.completing}<CompleteDialog {review} {tools} moveOn={tools.completing.moveOn} />{/if}

<style>
  div {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 264px minmax(0, 1fr) clamp(328px, 20vw, 400px);
    min-height: 0;
  }
  @media (width >= 1800px) {
    div {
      grid-template-columns: 22vw minmax(0, 1fr) clamp(328px, 20vw, 400px);
    }
  }
  main,
  aside {
    display: flex;
    flex-direction: column;
    border-left: 1px solid var(--line);
  }
  main {
    background: var(--stage);
    container-type: inline-size;
  }
</style>
