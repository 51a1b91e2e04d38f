<!-- @component Results in equal cells. It asks for, and draws, only those in view. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import { useKeys } from '../ui/keys.svelte';
  import { cellAt, GAP, inView, layOut, type Shape, type Span, spanFor, stepped } from './layout';
  import type { Hit, Page } from './question';

  interface Props {
    page: Page;
    shape: Shape;
    span: Span;
    isOpen: (hit: Hit) => boolean;
    onopen: (hit: Hit) => void;
    cell: Snippet<[Hit]>;
  }

  let { page, shape, span = $bindable(), isOpen, onopen, cell }: Props = $props();
  const SETTLE_MS = 60;
  let wall: HTMLElement;
  let width = $state(0);
  let height = $state(0);
  let top = $state(0);
  let picked = $state(0);

  const layout = $derived(layOut(page.total, width, shape));
  const view = $derived(inView(layout, top, height));
  const drawn = $derived(Array.from({ length: view.limit }, (_, place) => view.offset + place));
  const cursor = $derived(Math.min(picked, page.total - 1));
  const hitAt = (index: number) => page.items[index - page.offset];

  // A scroll bar that is being dragged passes pages that nobody wants.
  $effect(() => {
    const wanted = spanFor(view, span);
    const timer = setTimeout(() => (span = wanted), SETTLE_MS);
    return () => clearTimeout(timer);
  });

  function goTo(index: number) {
    picked = index;
    const { y } = cellAt(layout, index);
    wall.scrollTop = Math.min(Math.max(wall.scrollTop, y + layout.step - height), y - GAP);
  }

  // The editor's keys step through the results, and the wall goes along to have the next ones.
  const opened = $derived(page.items.findIndex(isOpen));
  let followed: number | undefined;
  $effect(() => {
    const index = page.offset + opened;
    if (opened < 0 || !height || index === followed) return;
    followed = index;
    untrack(() => goTo(index));
  });

  function open(index: number) {
    picked = index;
    const hit = hitAt(index);
    if (hit) onopen(hit);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const next = stepped(layout, cursor, event.key, height);
    if (next !== undefined) goTo(next);
    else if (event.key === 'Enter' || event.key === ' ') open(cursor);
    else return;
    event.preventDefault();
  }

  useKeys('Search', [
    { keys: ['R'], does: 'Go to the results', run: () => wall.focus() },
    { keys: ['←', '→', '↑', '↓'], does: 'Move among the results' },
    { keys: ['Enter'], does: 'Open the result' },
  ]);
</script>

<div
  bind:this={wall}
  bind:clientWidth={width}
  bind:clientHeight={height}
  id="search-results"
  class="wall"
  role="listbox"
  tabindex="0"
  aria-label="Search results"
  aria-activedescendant={drawn.includes(cursor) ? `result-${cursor}` : undefined}
  style:--picture="{layout.picture}px"
  onscroll={() => (top = wall.scrollTop)}
  {onkeydown}
>
  <div style:height="{layout.height}px">
    {#each drawn as index (index)}
      {const hit = $derived(hitAt(index))}
      {const { x, y } = $derived(cellAt(layout, index))}
      <!-- The list has the focus and the keys, since cells come and go as it scrolls. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="result-{index}"
        class={['cell', { cursor: index === cursor }]}
        role="option"
        aria-selected={!!hit && isOpen(hit)}
        aria-posinset={index + 1}
        aria-setsize={page.total}
        style:left="{x}px"
        style:top="{y}px"
        style:width="{layout.width}px"
        onclick={() => open(index)}
      >
        {#if hit}{@render cell(hit)}{:else}<span role="img" aria-label="Loading"></span>{/if}
      </div>
    {/each}
  </div>
</div>

<style>
  .wall {
    position: relative;
    flex: 1 1 0;
    overflow: hidden scroll;
    border-top: 1px solid var(--line);
    outline: 0;
  }
  .cell {
    position: absolute;
    border-radius: 3px;
    cursor: pointer;
  }
  [aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow:
      0 0 0 3px var(--accent-wash),
      0 0 0 4px var(--accent);
  }
  .wall:focus-visible .cursor {
    outline: 2px solid var(--accent);
    outline-offset: 3px;
  }
  span {
    display: block;
    height: var(--picture);
    border-radius: inherit;
    background: var(--stage);
  }
</style>
