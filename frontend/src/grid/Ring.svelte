<!-- @component A line around some cells. It is no part of the canvas, so moving it draws nothing. -->
<script lang="ts">
  import type { Box } from '../editor/geometry';

  const { box, kind }: { box: Box; kind: 'hovered' | 'open' | 'selection' } = $props();
</script>

<div
  class={kind}
  data-ring={kind}
  style:translate="{box[0]}px {box[1]}px"
  style:width="{box[2] - box[0] - 1}px"
  style:height="{box[3] - box[1] - 1}px"
></div>

<style>
  div {
    position: absolute;
    top: 0;
    left: 0;
    border-radius: 2px;
    pointer-events: none;
    will-change: translate;
  }
  .hovered {
    box-shadow: 0 0 0 1.5px var(--text);
  }
  .open {
    box-shadow:
      0 0 0 1px var(--panel),
      0 0 0 4px var(--accent),
      0 0 0 5px var(--panel);
  }
  /* What lies outside the selection fades. */
  .selection {
    outline: 2px solid var(--accent);
    box-shadow: 0 0 0 100vmax color-mix(in srgb, var(--panel) 55%, transparent);
    will-change: auto;
  }
</style>
