<script lang="ts">
  import BoxLegend from '../../review/BoxLegend.svelte';
  import LegendBar from '../LegendBar.svelte';

  const { captioned }: { captioned: boolean } = $props();
</script>

<LegendBar label="Legend of links and boxes">
  <li title="These labels are common in that cluster. A wider link has more images.">
    <svg aria-hidden="true"><path d="M0 3.5L22 2v5L0 4.5z" /></svg>Link, by images
  </li>
  {#if captioned}
    <li title="The link’s mismatch rate reaches the threshold">
      <svg aria-hidden="true"><path class="red" d="M0 4.5h24" /></svg>Often mismatched
    </li>
  {/if}
  <li class="space" aria-hidden="true"></li>
  <BoxLegend brief />
  {#if captioned}
    <li title="Captions and detections disagree in this image, on a selected label if there is one">
      <i></i>Mismatch
    </li>
  {/if}
</LegendBar>

<style>
  svg {
    width: 24px;
    height: 9px;
    fill: var(--link);
  }
  .red {
    stroke: var(--mismatch);
    stroke-width: 2;
    stroke-dasharray: 6 3;
  }
  .space {
    flex: 1;
  }
  i {
    width: 16px;
    height: 13px;
    border-radius: 2px;
    background:
      var(--mismatch-corner) right top / 9px 9px no-repeat,
      var(--edge);
  }
</style>
