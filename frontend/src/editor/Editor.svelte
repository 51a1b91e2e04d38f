<!-- @component One image, large, with boxes that can be picked, moved, resized and drawn. -->
<script lang="ts">
  import type { ImageDetail } from '../api/client';
  import Company from '../live/Company.svelte';
  import { commandOf } from '../review/keys';
  import type { Mark } from '../review/marks';
  import type { Review } from '../review/review.svelte';
  import type { Tools } from '../review/tools.svelte';
  import { ARROWS } from '../ui/keys.svelte';
  import Boxes from './Boxes.svelte';
  import { Camera, pans } from './camera.svelte';
  import {
    type Box,
    contains,
    handlePoint,
    type Point,
    smallestAt,
    toImage,
    toScreen,
  } from './geometry';
  import { cursorFor, dragged, type Grip, gripAt, isMeant } from './gesture';
  import Hint from './Hint.svelte';
  import Picture from './Picture.svelte';
  import Tags from './Tags.svelte';

  const { image, review, tools }: { image: ImageDetail; review: Review; tools: Tools } = $props();

  const REACH = 8;
  const CLICK = 4;
  const NUDGE = 4;
  const ZOOM = 1.5;

  const camera = new Camera();
  let surface: HTMLElement;
  let hidden = $state(false);
  let grip: Grip = $state('draw');
  let press: { from: Point; mark?: Mark; under?: string; tagged: boolean } | undefined;
  /** A box under the hand: a mark's new place, or with no mark a new box. */
  let draft: { box: Box; mark?: Mark } | undefined = $state.raw();

  const view = $derived(camera.viewOf(image));
  const picture = $derived(toScreen([0, 0, image.width, image.height], view));
  const marks = $derived(hidden ? [] : review.marks);
  const held = $derived(hidden || tools.drawing ? undefined : review.selected);
  const fresh = $derived(draft && !draft.mark ? draft.box : tools.question?.box);
  const onScreen = $derived(
    marks.map((mark) => {
      const box = draft?.mark?.key === mark.key ? draft.box : mark.box;
      return { ...mark, box: toScreen(box, view) };
    }),
  );

  let pressed = $state(false);
  // A colleague's decision waits until the box is put down, or its label is chosen.
  const inUse = $derived(pressed || !!draft || !!tools.question || !!tools.completing);
  const imageId = $derived(image.id);
  $effect(() => (inUse ? review.desk.hold(imageId) : undefined));

  const cursor = $derived.by(() => {
    if (!review.editable) return 'default';
    return tools.snap.waiting ? 'progress' : cursorFor(held ? grip : 'draw');
  });

  function connect() {
    tools.locate = (box) => {
      const [, top, right] = toScreen(box, view);
      const { x, y } = surface.getBoundingClientRect();
      return { x: x + Math.min(right, camera.frame.width) + 12, y: y + Math.max(top, 0) };
    };
  }

  function pointOf(event: PointerEvent): Point {
    const { x, y } = surface.getBoundingClientRect();
    return toImage({ x: event.clientX - x, y: event.clientY - y }, view);
  }

  const tagUnder = (event: PointerEvent) =>
    (event.target as Element).closest<HTMLElement>('[data-tag]')?.dataset.tag;

  function survey(event: PointerEvent) {
    const point = pointOf(event);
    const tag = tagUnder(event);
    grip = gripAt(held?.box, point, REACH / view.scale);
    // A question's box is redrawn in one drag, wherever that starts.
    if (grip === 'move' && review.inHand) grip = 'draw';
    review.hovered = tools.drawing ? undefined : (tag ?? smallestAt(marks, point)?.key);
  }

  function onpointerdown(event: PointerEvent) {
    if (event.button !== 0 || pans(event)) return;
    survey(event);
    press = {
      from: pointOf(event),
      mark: grip === 'draw' ? undefined : held,
      under: review.hovered,
      tagged: tagUnder(event) !== undefined,
    };
    pressed = true;
    surface.setPointerCapture(event.pointerId);
  }

  function onpointermove(event: PointerEvent) {
    if (!press || !review.editable) return survey(event);
    const { from, mark } = press;
    const to = pointOf(event);
    if (draft || Math.hypot(to.x - from.x, to.y - from.y) * view.scale > CLICK)
      draft = { mark, box: dragged(grip, mark?.box, from, to, image) };
  }

  function onpointerup() {
    if (press && !draft) {
      const inside = contains([0, 0, image.width, image.height], press.from);
      if (review.editable && tools.snap.on && inside && !press.tagged)
        void tools.snapAt(press.from);
      else if (!tools.drawing) review.select(press.under);
    }
    finish();
  }

  function finish() {
    const made = draft;
    abandon();
    if (!made || !isMeant(made.box, made.mark ? Infinity : view.scale)) return;
    hidden = false;
    if (made.mark) tools.adjust(made.mark, made.box);
    else tools.draw(made.box);
  }

  function abandon() {
    press = draft = undefined;
    pressed = false;
  }

  /** Arrow keys drag too. Letting go of the key saves the box. */
  function nudge(how: Grip, key: string) {
    const arrow = ARROWS[key];
    if (!held || !arrow || press || !review.editable) return;
    const to = { x: (arrow.x * NUDGE) / view.scale, y: (arrow.y * NUDGE) / view.scale };
    draft = { mark: held, box: dragged(how, draft?.box ?? held.box, { x: 0, y: 0 }, to, image) };
  }

  function zoomBy(factor: number) {
    const box = held && toScreen(held.box, view);
    camera.zoomBy(factor, box && [handlePoint(box, 'n').x, handlePoint(box, 'w').y]);
  }

  function onkeydown(event: KeyboardEvent) {
    const command = event.key === 'Escape' ? commandOf(event) : tools.commandOf(event);
    const { width, height } = image;
    if (command === 'move') nudge('move', event.key);
    else if (command === 'resize') nudge('se', event.key);
    else if (command === 'escape' && draft) abandon();
    else if (command && draft) event.preventDefault();
    else if (command === 'escape' && (tools.snap.waiting || tools.snap.problem))
      tools.snap.cancel();
    else if (command === 'confirm' && tools.drawing)
      tools.add([width * 0.4, height * 0.4, width * 0.6, height * 0.6]);
    else if (command === 'zoomIn') zoomBy(ZOOM);
    else if (command === 'zoomOut') zoomBy(1 / ZOOM);
    else if (command === 'fit') camera.reset();
    else if (command === 'hide') hidden = !hidden;
    else if (command === 'escape' && hidden) hidden = false;
    else return;
    event.preventDefault();
  }
</script>

<!-- In the capturing phase, so that a gesture in hand comes before the screen's own keys. -->
<svelte:window
  onkeydowncapture={onkeydown}
  onkeyup={() => press || finish()}
  onblur={() => press || finish()}
/>

<div
  bind:this={surface}
  bind:clientWidth={camera.frame.width}
  bind:clientHeight={camera.frame.height}
  {@attach camera.attach}
  {@attach connect}
  role="group"
  aria-label="Image with its boxes"
  style:cursor
  {onpointerdown}
  {onpointermove}
  {onpointerup}
  onpointercancel={abandon}
  onpointerleave={() => (review.hovered = undefined)}
>
  <Picture {image} place={picture} />
  <Boxes
    marks={onScreen}
    selected={held?.key}
    hovered={review.hovered}
    {picture}
    fresh={fresh && toScreen(fresh, view)}
  />
  <Tags
    marks={onScreen}
    frame={camera.frame}
    favoured={[held?.key, review.hovered]}
    nameOf={(label) => review.project.labelName(label)}
  />
  <Company {image} project={review.project} />
  <Hint {tools} {hidden} zoomed={camera.zoomed} />
</div>

<style>
  div {
    position: relative;
    flex: 1;
    overflow: hidden;
    touch-action: none;
    user-select: none;
  }
</style>
