<script lang="ts">
  import Icon from '../ui/Icon.svelte';
  import { percent } from '../ui/words';
  import { type Review, THRESHOLD_STEP } from './review.svelte';
  import StrokeSample from './StrokeSample.svelte';

  const { review }: { review: Review } = $props();
</script>

<div class="quiet">
  <ul aria-label="Legend">
    <li title="A person drew or confirmed it"><StrokeSample stroke="solid" />Gold or decided</li>
    <li title="The detector proposes it, with this confidence">
      <StrokeSample stroke="dashed" />Detection
    </li>
    <li title="A detection that was used for training, with the quality weight w">
      <StrokeSample stroke="dotted" />Silver, weight w
    </li>
    <li title="Captions and detections disagree on this label">
      <i><Icon name="unequal" size={10} /></i>Mismatch
    </li>
  </ul>
  <label title="Hides less confident detections, except those behind a mismatch ([ and ])">
    Confidence
    <input
      type="range"
      min={THRESHOLD_STEP}
      max="1"
      step={THRESHOLD_STEP}
      value={review.threshold}
      oninput={(event) => review.setThreshold(event.currentTarget.valueAsNumber)}
    />
    <span class="figure">{percent(review.threshold)}</span>
  </label>
</div>

<style>
  div,
  ul,
  li,
  label {
    display: flex;
    align-items: center;
    gap: 6px;
    white-space: nowrap;
  }
  div {
    flex-wrap: wrap;
    justify-content: space-between;
    padding: 10px 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
    background: var(--panel);
  }
  ul {
    flex-wrap: wrap;
    gap: 4px 12px;
  }
  i {
    display: grid;
    padding: 2px;
    border-radius: 3px;
    color: var(--photo-paper);
    background: var(--photo-mismatch);
  }
  input {
    width: clamp(72px, 12cqw, 160px);
    height: 20px;
    appearance: none;
    background: linear-gradient(var(--edge) 0 0) center / 100% 3px no-repeat;
    cursor: pointer;
  }
  input::-webkit-slider-thumb {
    width: 12px;
    height: 12px;
    border-radius: 50%;
    appearance: none;
    background: var(--accent);
  }
  span {
    width: 32px;
    text-align: right;
    color: var(--text);
  }
</style>
