<!-- @component Precision above recall, each from 0 to 100. Without a score the track is dotted. -->
<script lang="ts">
  const { precision, recall }: { precision: number | null; recall: number | null } = $props();
</script>

{#snippet gauge(name: string, value: number | null)}
  <span class={['track', { unknown: value === null }]}>
    <i data-gauge={name} style:width="{value ?? 0}%" style:background="var(--{name})"></i>
  </span>
{/snippet}

<span class="gauges" data-tour="gauges">
  {@render gauge('precision', precision)}
  {@render gauge('recall', recall)}
</span>

<style>
  .gauges {
    display: grid;
    flex: none;
    gap: 2px;
    width: clamp(28px, 14%, 48px);
  }
  .track {
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }
  .unknown {
    background: repeating-linear-gradient(90deg, var(--line) 0 3px, transparent 3px 5px);
  }
  i {
    display: block;
    height: 100%;
    transition: width var(--move);
  }
</style>
