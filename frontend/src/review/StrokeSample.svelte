<script lang="ts">
  import type { Stroke } from './marks';

  const { stroke }: { stroke: Stroke } = $props();
  const DASHES = { solid: 'none', dashed: '5 6', dotted: '0 4' };
</script>

<svg width="18" height="2" aria-hidden="true">
  <path d="M1 1h16.1" stroke-dasharray={DASHES[stroke]} />
</svg>

<style>
  svg {
    flex: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
  }
</style>
