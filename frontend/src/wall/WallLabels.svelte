<!-- @component The labels that have crops to check, the one that gains most first. -->
<script lang="ts">
  import LabelName from '../labels/LabelName.svelte';
  import LabelFilter from '../review/LabelFilter.svelte';
  import Modes from '../review/Modes.svelte';
  import type { Review } from '../review/review.svelte';
  import { rove } from '../ui/rove';
  import { count } from '../ui/words';
  import type { Wall } from './wall.svelte';

  const { review, wall }: { review: Review; wall: Wall } = $props();
  const entrance = $derived(
    wall.labels.find(({ label_id }) => label_id === wall.label) ?? wall.labels[0],
  );
</script>

<nav aria-label="Labels to check">
  <Modes {review} />
  <header>
    <h2>Most gain first</h2>
    <LabelFilter {review} anyName="Best label" />
  </header>
  <p class="row quiet" aria-hidden="true">
    <span>Label</span>
    <span title="Boxes that people have given the label">Boxes</span>
    <span title="Confident detections that nobody has answered">To check</span>
  </p>
  <ol {@attach rove('button', { ArrowUp: -1, ArrowDown: 1 })}>
    {#each wall.labels as one (one.label_id)}
      <li>
        <button
          class="row"
          tabindex={one === entrance ? 0 : -1}
          aria-current={one.label_id === wall.label}
          {@attach (row) =>
            void (one.label_id === wall.label && row.scrollIntoView({ block: 'nearest' }))}
          onclick={() => review.filter(one.label_id)}
        >
          <LabelName id={one.label_id} name={review.project.labelName(one.label_id)} />
          <span class="quiet figure">{count(one.boxes)}</span>
          <span class="figure">{count(one.questions)}</span>
        </button>
      </li>
    {/each}
  </ol>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
  }
  header {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 12px;
    padding: 8px 8px 4px 12px;
  }
  ol {
    flex: 1;
    padding: 4px;
    overflow-y: auto;
  }
  .row {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 48px 60px;
    align-items: center;
    width: 100%;
    height: 28px;
    padding: 0 8px;
  }
  .row > span:not(:first-child) {
    text-align: end;
  }
  p.row {
    flex: none;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
    font-size: var(--small);
  }
  button {
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  button:hover {
    background: var(--wash);
  }
  button[aria-current='true'] {
    background: var(--accent-wash);
  }
</style>
