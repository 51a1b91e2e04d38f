<!-- @component One level of the grid, and what the pointer and the arrow keys do on it. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { clamp } from '../editor/geometry';
  import { carryImage } from '../images/drag';
  import { ARROWS } from '../ui/keys.svelte';
  import { counted } from '../ui/words';
  import Callouts from './Callouts.svelte';
  import Cells from './Cells.svelte';
  import { boxOf, frameOf, PICTURE_CELL, spotAt } from './frame';
  import type { Grid } from './grid.svelte';
  import { faceOf, type Level, type Member, type Region, spanning, type Spot } from './level';
  import Peek from './Peek.svelte';
  import Ring from './Ring.svelte';
  import { tipOf } from './tips';

  const { grid, level }: { grid: Grid; level: Level } = $props();

  const CLICK = 5;
  /** How far above the grid a drag must go to become the carrying of an image. */
  const LIFT = 16;
  /** A pause this long between turns of the wheel starts a new gesture, which is one level. */
  const WHEEL_MS = 250;

  const stage = $state({ width: 0, height: 0 });
  let surface: HTMLElement;
  let moving = $state(false);
  let pointer: Spot | undefined = $state.raw();
  let press: { event: PointerEvent; spot: Spot; carries: boolean } | undefined = $state.raw();
  let draft: Region | undefined = $state.raw();
  let wheeled = -Infinity;

  const scene = $derived({ level, frame: frameOf(level, stage) });
  const hovered = $derived(pointer && !press ? level.at(pointer) : undefined);
  const selection = $derived(draft ?? grid.selection);

  export function showsPictures() {
    return scene.frame.side >= PICTURE_CELL;
  }

  export function focus() {
    surface.focus();
  }

  // Whatever opened the row has gone, and the focus with it.
  onMount(
    () =>
      void (
        document.activeElement === document.body && surface.focus({ focusVisible: false } as object)
      ),
  );

  function describe(member: Member) {
    const card = grid.gallery.cards.get(member.id);
    return tipOf(member, card, level.data.label_ids, (id) => grid.project.labelName(id));
  }

  function spotOf({ clientX, clientY }: MouseEvent): Spot {
    const { x, y } = surface.getBoundingClientRect();
    return spotAt(scene.frame, { x: clientX - x, y: clientY - y });
  }

  function onCallout({ target }: Event): boolean {
    return (target as Element).closest('button') !== null;
  }

  function carry(from: PointerEvent, { id }: Member) {
    const root = `/api/projects/${encodeURIComponent(grid.project.name)}`;
    carryImage(
      from,
      grid.gallery.cards.get(id) ?? { id, thumbnail_url: `${root}/images/${id}/thumbnail` },
    );
  }

  function onpointerdown(event: PointerEvent) {
    if (event.button !== 0 || onCallout(event)) return;
    const spot = spotOf(event);
    const held = grid.open?.cell === level.at(spot) ? grid.open : undefined;
    press = { event, spot, carries: held !== undefined };
    if (held) carry(event, held);
    surface.setPointerCapture(event.pointerId);
  }

  function dragged(event: PointerEvent): boolean {
    const { clientX = 0, clientY = 0 } = press?.event ?? {};
    return Math.hypot(event.clientX - clientX, event.clientY - clientY) >= CLICK;
  }

  function onpointermove(event: PointerEvent) {
    const spot = spotOf(event);
    pointer = onCallout(event) ? undefined : spot;
    if (!press || press.carries || !(draft || dragged(event))) return;
    const cell = level.at(press.spot);
    if (cell && event.clientY < surface.getBoundingClientRect().top - LIFT) {
      carry(press.event, faceOf(cell));
      // This may be the drag's last move, and the image has yet to learn where the pointer is.
      dispatchEvent(new PointerEvent('pointermove', event));
      [press, draft] = [{ ...press, carries: true }, undefined];
      return;
    }
    const corners = [press.spot, spot].map(({ column, row }) => ({
      column: clamp(column, 0, level.columns - 1),
      row: clamp(row, 0, level.rows - 1),
    }));
    draft = spanning(corners);
  }

  function onpointerup(event: PointerEvent) {
    if (draft) grid.select(draft);
    else if (press && !dragged(event)) {
      const cell = level.at(press.spot);
      if (cell) grid.show(faceOf(cell));
      else grid.select(undefined);
    }
    abandon();
  }

  function abandon() {
    press = draft = undefined;
  }

  function zoomAt(event: MouseEvent) {
    if (!moving) grid.zoomAt(spotOf(event));
  }

  function onwheel(event: WheelEvent) {
    if (event.ctrlKey || Math.abs(event.deltaY) <= Math.abs(event.deltaX)) return;
    const fresh = event.timeStamp - wheeled > WHEEL_MS;
    wheeled = event.timeStamp;
    if (fresh && event.deltaY < 0) zoomAt(event);
    else if (fresh) grid.zoomOut();
  }

  function onkeydown(event: KeyboardEvent) {
    const plain = !(event.altKey || event.ctrlKey || event.metaKey);
    const arrow = plain && ARROWS[event.key];
    if (event.defaultPrevented) return;
    if (arrow) grid.move(arrow, event.shiftKey);
    else if (event.key === 'Escape' && draft) abandon();
    else if (event.key === 'Escape' && grid.selection) grid.select(undefined);
    else return;
    event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={surface}
  bind:clientWidth={stage.width}
  bind:clientHeight={stage.height}
  class="stage"
  role="application"
  aria-label="Grid of {counted(level.members.size, 'image')}. The arrow keys open its cells."
  aria-busy={moving || !grid.arrived}
  tabindex="0"
  style:cursor={hovered && hovered === grid.open?.cell ? 'grab' : 'crosshair'}
  {onpointerdown}
  {onpointermove}
  {onpointerup}
  {onwheel}
  {onkeydown}
  ondblclick={zoomAt}
  onpointercancel={abandon}
  onpointerleave={() => (pointer = undefined)}
>
  {#if stage.width}
    <Cells {scene} {stage} gallery={grid.gallery} bind:moving />
    {#if !moving}
      {#if grid.showsCallouts && !selection && !showsPictures()}
        <Callouts {grid} {scene} {stage} {describe} />
      {/if}
      {#if selection}<Ring box={boxOf(scene.frame, selection)} kind="selection" />{/if}
      {#if grid.open}<Ring box={boxOf(scene.frame, grid.open.cell)} kind="open" />{/if}
      {#if hovered}<Peek cell={hovered} {scene} {stage} gallery={grid.gallery} {describe} />{/if}
    {/if}
  {/if}
</div>

<style>
  .stage {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden;
    outline-width: 1px;
    outline-offset: -1px;
    touch-action: none;
    user-select: none;
  }
</style>
