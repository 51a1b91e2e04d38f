<!-- @component The name tags of the boxes on the screen. -->
<script lang="ts">
  import { labelColour } from '../labels/colour';
  import type { Mark } from '../review/marks';
  import Icon from '../ui/Icon.svelte';
  import type { Size } from './geometry';
  import { placeTags, TAG_HEIGHT } from './tags';

  interface Props {
    /** With boxes in screen pixels. */
    marks: Mark[];
    frame: Size;
    /** The keys of the marks whose tags must show, even in a crowd. */
    favoured: (string | undefined)[];
    nameOf: (label: number) => string;
  }

  const { marks, frame, favoured, nameOf }: Props = $props();

  /** Below this, tags with figures would cover the picture. Their titles still have them. */
  const ROOMY = 480;
  const roomy = $derived(frame.width >= ROOMY);

  // Every tag is laid out, placed or not, so the browser can tell its width.
  const widths: Record<string, number> = $state({});
  const layout = (order: Mark[]) => {
    const requests = order.map(({ box, key }) => ({ box, width: widths[key] ?? 0 }));
    const places = placeTags(requests, frame);
    return Object.fromEntries(order.map(({ key }, index) => [key, places[index]]));
  };
  const usual = $derived(layout(marks));
  const places = $derived.by(() => {
    const first = marks.filter(({ key }) => favoured.includes(key));
    if (first.every(({ key }) => usual[key])) return usual;
    return layout([...first, ...marks.filter((mark) => !first.includes(mark))]);
  });
</script>

{#each marks as mark (mark.key)}
  {const place = $derived(places[mark.key])}
  <div
    bind:offsetWidth={widths[mark.key]}
    data-tag={mark.key}
    title="{nameOf(mark.label_id)}. {mark.description}{mark.mismatch ? '. Mismatch' : ''}"
    style:visibility={place ? 'visible' : 'hidden'}
    style:translate="{Math.round(place?.[0] ?? 0)}px {Math.round(place?.[1] ?? 0)}px"
    style:height="{TAG_HEIGHT}px"
    style:--colour={labelColour(mark.label_id)}
    class={{ lit: favoured.includes(mark.key) }}
  >
    {#if mark.mismatch}<i><Icon name="unequal" size={12} /></i>{/if}
    <strong class="clipped">{nameOf(mark.label_id)}</strong>
    {#if mark.figures && roomy}<span class="figure">{mark.figures}</span>{/if}
  </div>
{/each}

<style>
  div {
    position: absolute;
    top: 0;
    left: 0;
    display: flex;
    gap: 4px;
    padding: 0 6px;
    overflow: hidden;
    border-radius: 3px;
    font-size: var(--small);
    white-space: nowrap;
    color: var(--colour);
    background: color-mix(in srgb, var(--photo-ink) 88%, transparent);
    cursor: pointer;
  }
  .lit {
    color: var(--photo-ink);
    background: var(--colour);
  }
  strong {
    max-width: 160px;
  }
  i {
    display: grid;
    place-items: center;
    width: 18px;
    margin-left: -6px;
    color: var(--photo-paper);
    background: var(--photo-mismatch);
  }
</style>
