<script lang="ts">
  import Slider from '../ui/Slider.svelte';
  import BoxLegend from './BoxLegend.svelte';
  import { type Review, THRESHOLD_STEP } from './review.svelte';

  const { review }: { review: Review } = $props();
</script>

<div class="quiet">
  <ul aria-label="Legend"><BoxLegend /></ul>
  <Slider
    label="Confidence"
    title="Hides less confident detections, except those behind a mismatch ([ and ])"
    min={THRESHOLD_STEP}
    step={THRESHOLD_STEP}
    value={review.threshold}
    onchange={(confidence) => review.setThreshold(confidence)}
  />
</div>

<style>
  div,
  ul {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 12px;
  }
  div {
    justify-content: space-between;
    padding: 10px 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
    background: var(--panel);
  }
  /* In the information panel, the list of boxes and the Overview's legend explain the lines. */
  @container (width < 600px) {
    :global(aside) div {
      padding: 4px 16px;
    }
    :global(aside) ul {
      display: none;
    }
  }
</style>
