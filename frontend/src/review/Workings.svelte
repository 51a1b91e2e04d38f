<!-- @component What a screen with an editor needs: the open image, its keys and its dialogs. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import { clamp } from '../editor/geometry';
  import { labelColour } from '../labels/colour';
  import { createLabel } from '../start/labels.svelte';
  import Picker from '../ui/Picker.svelte';
  import CompleteDialog from './CompleteDialog.svelte';
  import { type Command, KEYS, listKeys } from './keys';
  import { type Review, THRESHOLD_STEP } from './review.svelte';
  import type { Tools } from './tools.svelte';

  const {
    review,
    tools,
    unlisted = [],
  }: { review: Review; tools: Tools; unlisted?: Command[] } = $props();
  const { project, image } = $derived(review);

  const EDITING = Object.keys({ ...KEYS.Decide, ...KEYS.Edit }) as Command[];
  listKeys(...untrack(() => (review.editable ? unlisted : [...unlisted, ...EDITING])));
  $effect(() => {
    const id = review.imageId;
    tools.putDown();
    if (id !== undefined) untrack(() => review.desk.load(id));
    return () => review.snap.cancel();
  });
  $effect(() => {
    if (review.editable && review.snap.wanted && review.imageId !== undefined)
      review.snap.prepare(review.imageId);
  });
  $effect(() => {
    if (review.position >= 0 && review.cards.length) untrack(() => review.preload());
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
    confirm: () => tools.agree(),
    reject: () => review.selected && tools.reject(review.selected, true),
    relabel: () => review.selected && tools.relabel(review.selected, true),
    absent: () => image && tools.say('absent', review.subject, true),
    present: () => image && tools.say('present', review.subject, true),
    complete: () => image && tools.requestComplete(true),
    draw: () => tools.toggleDrawing(tools.drawing?.label),
    snap: () => review.selected && tools.tighten(review.selected),
    snapping: () => review.snap.toggle(),
    undo: () => tools.undo(),
    redo: () => tools.redo(),
    escape: () => (tools.drawing ? tools.putDown() : review.select()),
  };

  async function create(name: string) {
    const { question } = tools;
    const id = await createLabel(project, name);
    if (id !== undefined && tools.question === question) question?.answer(id);
  }

  function onkeydown(event: KeyboardEvent) {
    const command = tools.commandOf(event);
    const action = command && (moves[command] ?? deeds[command]);
    if (!action || (!review.editable && EDITING.includes(command))) return;
    event.preventDefault();
    if (!event.repeat || command in moves) action();
  }
</script>

<svelte:window {onkeydown} />

{#if tools.question}
  {const { title, labels, answer, at } = $derived(tools.question)}
  <Picker
    label={title}
    options={labels.map((id) => ({ id, name: project.labelName(id), colour: labelColour(id) }))}
    {at}
    onpick={({ id }) => answer(id)}
    oncreate={me.may('owner') ? create : undefined}
    onclose={() => tools.putDown()}
  />
{/if}
{#if tools.completing}<CompleteDialog {review} {tools} moveOn={tools.completing.moveOn} />{/if}
