<script lang="ts">
  import type { Stroke } from './marks';

  const { stroke, colour = 'currentColor' }: { stroke: Stroke; colour?: string } = $props();
  const DASHES = { solid: 'none', dashed: '2.5 3.5', dotted: '0 3' };
</script>

<svg width="14" height="14" aria-hidden="true">
  <rect x="1" y="1" width="12" height="12" stroke={colour} stroke-dasharray={DASHES[stroke]} />
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke-width: 1.6;
    stroke-dashoffset: 1.25;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>
