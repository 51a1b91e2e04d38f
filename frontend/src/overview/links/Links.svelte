<!-- @component The links between the tree's lines and the rows. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { rove } from '../../ui/rove';
  import { tooltip } from '../../ui/tooltip.svelte';
  import { count } from '../../ui/words';
  import type { Bench } from '../bench.svelte';
  import { duration } from '../motion';
  import type { RowPlace } from '../rows/layout';
  import { linkTip } from '../tips';
  import { lineMiddles } from '../tree/layout';
  import { drawLinks, lightLinks, strandAt } from './draw';
  import { layOutLinks, type Strand } from './layout';

  interface Props {
    bench: Bench;
    rows: Map<string, RowPlace>;
    treeTop: number;
    rowsTop: number;
  }

  const { bench, rows, treeTop, rowsTop }: Props = $props();
  let svg: SVGSVGElement;
  let width = $state(0);
  let drawnFrame = '';
  const strands = $derived(
    layOutLinks(bench.links, lineMiddles(bench.lines), rows, bench.threshold),
  );

  function tipOf({ link }: Strand) {
    const row = bench.rows.find(({ key }) => key === link.row);
    return linkTip(link, bench.nameOf(link.line), row?.name ?? '');
  }

  function describe(strand: Strand) {
    const { mismatched, images } = strand.link;
    return `${tipOf(strand).title}: ${count(mismatched)} of ${count(images)} mismatched`;
  }

  $effect(() => {
    if (!width) return;
    // Scrolling and resizing move the ends at once, so the links must not lag behind.
    const frame = { width, treeTop, rowsTop };
    const still = JSON.stringify(frame) === drawnFrame;
    drawnFrame = JSON.stringify(frame);
    drawLinks(svg, strands, frame, describe, still ? duration() : 0);
  });
  $effect(() => {
    void [strands, width];
    lightLinks(svg, bench.lit ?? bench.held);
  });

  function point(event: PointerEvent | FocusEvent) {
    const strand = strandAt(event.target);
    if (!strand) return;
    bench.hovered = strand.link;
    tooltip.show('clientX' in event ? event : (event.target as Element), tipOf(strand));
  }

  function leave() {
    bench.hovered = undefined;
    tooltip.hide();
  }

  function open(event: Event) {
    const strand = strandAt(event.target);
    if (!strand) return;
    event.preventDefault();
    bench.openLink(strand.link);
  }

  onDestroy(() => queueMicrotask(leave));
</script>

<div bind:clientWidth={width} data-tour="links">
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions (It listens for its buttons.) -->
  <svg
    bind:this={svg}
    role="group"
    aria-label="Links"
    {@attach rove('g', { ArrowUp: -1, ArrowDown: 1 })}
    onpointermove={point}
    onpointerout={leave}
    onfocusin={point}
    onfocusout={leave}
    onclick={open}
    onkeydown={(event) => ['Enter', ' '].includes(event.key) && open(event)}
  ></svg>
</div>

<style>
  div {
    position: relative;
    contain: strict;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: none;
    outline: 0;
    will-change: transform;
  }
  svg :global {
    g {
      outline: 0;
      cursor: pointer;
      animation: appear 280ms;
    }
    .reach {
      stroke: transparent;
      stroke-width: 8;
    }
    g:focus-visible .reach {
      stroke: var(--accent);
      stroke-opacity: 0.3;
    }
    .ink {
      stroke: var(--link);
      stroke-opacity: 0.55;
      pointer-events: none;
    }
    .lit .ink {
      stroke: var(--quiet);
      stroke-opacity: 1;
    }
    .red .ink {
      stroke: var(--mismatch);
      stroke-dasharray: 6 3;
      stroke-opacity: 0.9;
    }
    .dim .ink {
      stroke-opacity: 0.14;
    }
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
