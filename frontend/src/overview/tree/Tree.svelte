<!-- @component The labels as an indented tree, cut to the lines that fit. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { fade } from 'svelte/transition';
  import { me } from '../../account/me.svelte';
  import type { TreeLine } from '../../api/client';
  import { freeChord, useKeys } from '../../ui/keys.svelte';
  import Picker from '../../ui/Picker.svelte';
  import { rove } from '../../ui/rove';
  import { tip } from '../../ui/tooltip.svelte';
  import { count } from '../../ui/words';
  import type { Bench } from '../bench.svelte';
  import type { Edits } from '../edits.svelte';
  import { duration } from '../motion';
  import { lineTip } from '../tips';
  import { indentOf, isGroup, LINE, linesThatFit, ROOT } from './layout';
  import Line from './Line.svelte';
  import { Moving } from './moving.svelte';

  const props: { bench: Bench; edits: Edits; onscroll: (top: number) => void } = $props();
  const { bench, edits } = untrack(() => props);
  const moving = new Moving(bench, edits);
  let tree: HTMLElement;
  let renaming: string | undefined = $state();
  const { lines, selected } = $derived(bench);
  const captioned = $derived(!!bench.read.data?.captioned);
  const indent = $derived(indentOf(lines));
  const selectedKey = $derived(selected?.key);

  const elementOf = (key?: string) => tree.querySelector<HTMLElement>(`[data-line="${key}"]`);

  $effect(() => elementOf(selectedKey)?.scrollIntoView({ block: 'nearest' }));

  // A new cut may take away or reorder the line that has the focus, which then goes to its place.
  let focused: { key: string; index: number } | undefined;
  $effect.pre(() => {
    void lines;
    const key = (document.activeElement as HTMLElement | null)?.dataset.line;
    focused = key ? { key, index: [...tree.children].indexOf(elementOf(key) ?? tree) } : undefined;
  });
  $effect(() => {
    const heir = lines.find(({ key }) => key === focused?.key) ?? lines[focused?.index ?? -1];
    elementOf(heir?.key)?.focus({ preventScroll: true });
  });

  function act(line: TreeLine, action: 'select' | 'toggle' | 'rename' | 'move') {
    if (line.kind === 'stack') return ['select', 'toggle'].includes(action) && bench.toggle(line);
    if (['rename', 'move'].includes(action) && !me.may('reviewer')) return;
    if (action === 'select') bench.select(line === selected ? undefined : line);
    else if (action === 'move') void moving.choose(line);
    else if (isGroup(line) && action === 'rename') renaming = line.key;
    else if (isGroup(line)) bench.toggle(line);
  }

  function rename({ key, name: former }: TreeLine, name?: string) {
    renaming = undefined;
    if (name === undefined) return;
    const title = name ? `Renamed “${former}” to “${name}”` : `Reset the name of “${former}”`;
    edits.make(title, { kind: 'rename_node', key, name });
    bench.showName(key, name, 'lines');
  }

  function onkeydown(event: KeyboardEvent, line: TreeLine) {
    const open = line.kind === 'expanded';
    const chord = freeChord(event);
    if (chord === 'Enter' || chord === ' ') act(line, 'select');
    else if (chord === 'F2') act(line, 'rename');
    else if (chord === 'G') act(line, 'move');
    else if (chord === (open ? '←' : '→')) act(line, 'toggle');
    else if (chord === '←') elementOf(line.parent)?.focus();
    else return;
    event.preventDefault();
  }

  function onescape(event: KeyboardEvent) {
    if (event.key !== 'Escape' || !moving.dragged) return;
    event.preventDefault();
    moving.abandon();
  }

  useKeys('Label tree', [
    {
      keys: ['T'],
      does: 'Go to the tree',
      run: () => elementOf((selected ?? lines[0])?.key)?.focus(),
    },
    { keys: ['↑', '↓'], does: 'Previous or next line, link or row' },
    { keys: ['←', '→'], does: 'Collapse or expand the group' },
    { keys: ['Enter'], does: 'Select the line, or open the link or row' },
    { keys: ['F2'], needs: 'reviewer', does: 'Rename the group or row' },
    { keys: ['G'], needs: 'reviewer', does: 'Move the line to another group' },
  ]);
</script>

<svelte:window onkeydowncapture={onescape} />

<div
  class={['frame', { receiving: moving.dragged?.parent === ROOT }]}
  bind:clientHeight={null, (height) => (bench.room = linesThatFit(height ?? 0))}
  onscroll={(event) => props.onscroll(event.currentTarget.scrollTop)}
>
  <div
    bind:this={tree}
    role={lines.length ? 'tree' : undefined}
    aria-label={lines.length ? 'Labels' : undefined}
    class="lines"
    style:height="{lines.length * LINE}px"
    {@attach moving.attach}
    {@attach rove('[role=treeitem]', { ArrowUp: -1, ArrowDown: 1 })}
  >
    {#each lines as line, index (line.key)}
      <div
        role="treeitem"
        aria-label={captioned ? `${line.name} ${count(line.mismatches)} mismatched` : line.name}
        aria-level={line.depth + 1}
        aria-expanded={line.kind === 'label' ? undefined : line.kind === 'expanded'}
        aria-selected={line === selected}
        tabindex={line === (selected ?? lines[0]) ? 0 : -1}
        data-line={line.key}
        data-label={line.label_id}
        class={{
          lit: !moving.dragged && (bench.lit?.lines.has(line.key) || line === bench.linked),
          dragged: moving.dragged?.line.key === line.key,
          receiving: moving.dragged?.parent === line.key,
        }}
        style:height="{LINE}px"
        style:translate="0 {index * LINE}px"
        in:fade={{ duration: duration() }}
        onclick={({ currentTarget, target }) => {
          if (target instanceof HTMLInputElement) return;
          currentTarget.focus();
          act(line, 'select');
        }}
        onkeydown={(event) => onkeydown(event, line)}
        onpointerenter={() => (bench.hovered = { line: line.key })}
        onpointerleave={() => (bench.hovered = undefined)}
        onfocus={() => (bench.hovered = { line: line.key })}
        onblur={() => queueMicrotask(() => (bench.hovered = undefined))}
        {@attach tip(() =>
          moving.dragged
            ? undefined
            : lineTip(line, captioned, (id) => bench.project.labelName(id)),
        )}
      >
        <Line
          {line}
          {indent}
          {captioned}
          renaming={renaming === line.key}
          act={(action) => act(line, action)}
          onrenamed={(name) => rename(line, name)}
        />
      </div>
    {/each}
  </div>
</div>

{#if moving.choice}
  {const { line, groups } = $derived(moving.choice)}
  <Picker
    label="Move to"
    options={groups}
    onpick={(group) => moving.move(line, group)}
    onclose={() => (moving.choice = undefined)}
  />
{/if}

<style>
  .frame {
    flex: 1;
    overflow: hidden auto;
  }
  .lines {
    position: relative;
    margin-left: 4px;
    overflow: clip;
  }
  [role='treeitem'] {
    position: absolute;
    display: flex;
    align-items: center;
    gap: 4px;
    width: 100%;
    padding: 0 6px 0 4px;
    border-radius: var(--radius);
    outline-offset: -2px;
    cursor: pointer;
    user-select: none;
    transition: translate var(--move);
  }
  .lit {
    background: var(--accent-wash);
  }
  [aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1px var(--accent);
  }
  .dragged {
    opacity: 0.4;
  }
  .receiving {
    outline: 2px dashed var(--accent);
    outline-offset: -2px;
  }
</style>
