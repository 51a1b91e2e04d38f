<!-- @component The crops on the screen, and the keys that work on one of them. -->
<script lang="ts">
  import type { Question } from '../api/client';
  import type { Point } from '../editor/geometry';
  import { labelColour } from '../labels/colour';
  import { keyOf } from '../review/marks';
  import { stepped } from '../search/layout';
  import type { ViewProps } from '../shell/view';
  import { useKeys } from '../ui/keys.svelte';
  import Picker from '../ui/Picker.svelte';
  import { cropKey, type layOutSheet } from './sheet';
  import type { Wall } from './wall.svelte';
  import WallCrop from './WallCrop.svelte';

  interface Props extends ViewProps {
    wall: Wall;
    sheet: Question[];
    layout: ReturnType<typeof layOutSheet>;
  }

  const { project, address, wall, sheet, layout }: Props = $props();
  let list: HTMLElement;
  let pointed: string | undefined = $state();
  let relabelling: { question: Question; at?: Point } | undefined = $state.raw();

  const cursor = $derived(Math.max(sheet.map(cropKey).indexOf(pointed ?? ''), 0));
  const options = $derived(
    project.summary.labels
      .filter(({ id }) => id !== wall.label)
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ id, name }) => ({ id, name, colour: labelColour(id) })),
  );

  function move({ key }: KeyboardEvent) {
    const next = stepped({ ...layout, total: sheet.length }, cursor, key, 0) ?? cursor;
    list.children[next]?.querySelector('button')?.focus();
  }

  function relabel(question: Question) {
    const cell = list.children[sheet.indexOf(question)]?.getBoundingClientRect();
    relabelling = { question, at: cell && { x: cell.right + 8, y: cell.top } };
  }

  function onpick({ id }: { id: number }) {
    if (relabelling) wall.object(relabelling.question, id);
    relabelling = undefined;
  }

  function edit({ image, detection }: Question) {
    const box = keyOf(detection);
    address.go({ mode: undefined, image: image.id, box, confidence: undefined });
  }

  const atCursor = (deed: (question: Question) => void) => (event: KeyboardEvent) => {
    const question = sheet[cursor];
    if (question && !event.repeat) deed(question);
  };
  /** Space presses a button that has the focus, and a crop is one. */
  function toggle(event: KeyboardEvent) {
    if (event.key === ' ' && (event.target as Element).closest('button')) return false;
    atCursor((question) => wall.toggle(question))(event);
  }

  useKeys('Wall', [
    { keys: ['←', '→', '↑', '↓', 'Home', 'End'], does: 'Go to another crop', run: move },
    { keys: ['Space', 'X'], does: 'The crop is wrong, or right after all', run: toggle },
    { keys: ['L'], does: 'Relabel the crop', run: atCursor(relabel) },
    { keys: ['E'], does: 'Fix its box in the image', run: atCursor(edit) },
  ]);
</script>

<ul
  bind:this={list}
  aria-label="Crops"
  style:grid-template="repeat({layout.rows}, minmax(0, 1fr)) / repeat({layout.columns}, minmax(0,
  1fr))"
>
  {#each sheet as question, index (cropKey(question))}
    <WallCrop
      {question}
      {wall}
      {project}
      current={index === cursor}
      onpoint={() => (pointed = cropKey(question))}
      onrelabel={() => relabel(question)}
      onedit={() => edit(question)}
    />
  {/each}
</ul>
{#if relabelling}
  <Picker
    label="Relabel as"
    {options}
    at={relabelling.at}
    {onpick}
    onclose={() => (relabelling = undefined)}
  />
{/if}

<style>
  ul {
    position: absolute;
    inset: 12px;
    display: grid;
    gap: 12px;
  }
</style>
