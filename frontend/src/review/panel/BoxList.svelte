<script lang="ts">
  import type { ImageDetail } from '../../api/client';
  import LabelName from '../../labels/LabelName.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon, { type IconName } from '../../ui/Icon.svelte';
  import { counted, percent } from '../../ui/words';
  import type { Review } from '../review.svelte';
  import StrokeSample from '../StrokeSample.svelte';
  import type { Tools } from '../tools.svelte';

  const { image, review, tools }: { image: ImageDetail; review: Review; tools: Tools } = $props();
  const hidden = $derived(image.detections.length + image.boxes.length - review.marks.length);
</script>

{#snippet action(icon: IconName, verb: string, name: string, key: string, onclick: () => void)}
  <Button look="bare" {icon} aria-label="{verb} {name}" title="{verb} ({key})" {onclick} />
{/snippet}

<ul>
  {#each review.marks as mark (mark.key)}
    {const name = $derived(review.project.labelName(mark.label_id))}
    {const selected = $derived(mark === review.selected)}
    <li
      class={{ selected, hovered: mark.key === review.hovered }}
      onpointerenter={() => (review.hovered = mark.key)}
      onpointerleave={() => (review.hovered = undefined)}
    >
      <button
        aria-current={selected}
        title={mark.description}
        onclick={() => review.select(mark.key)}
      >
        <LabelName id={mark.label_id} {name} />
        {#if mark.mismatch}<i title="Mismatch"><Icon name="unequal" size={12} /></i>{/if}
        <small class="quiet figure">
          {mark.open ? mark.figures : mark.description}<StrokeSample stroke={mark.stroke} />
        </small>
      </button>
      {#if review.editable}
        <span class="actions">
          {#if mark.open}
            {@render action('check', 'Confirm', name, 'C', () => tools.confirm(mark))}
          {/if}
          {@render action('tag', 'Relabel', name, 'L', () => tools.relabel(mark))}
          {@render action('cross', 'Reject', name, 'X', () => tools.reject(mark))}
        </span>
      {/if}
    </li>
  {:else}
    <li class="none quiet">None.{review.editable ? ' Drag on the image to add one.' : ''}</li>
  {/each}
</ul>
{#if hidden}
  <p class="quiet figure">
    {counted(hidden, 'detection')} below {percent(review.threshold)} hidden
  </p>
{/if}

<style>
  ul {
    margin: 0 -8px;
  }
  li,
  button,
  small,
  i,
  .actions {
    display: flex;
    align-items: center;
  }
  li {
    border-radius: var(--radius);
  }
  .hovered {
    background: var(--wash);
  }
  .selected {
    background: var(--accent-wash);
  }
  .none {
    padding: 0 8px;
  }
  button {
    flex: 1;
    gap: 6px;
    min-width: 0;
    height: 28px;
    padding: 0 8px;
    border-radius: inherit;
  }
  i {
    color: var(--mismatch);
  }
  small {
    flex: none;
    gap: 8px;
    margin-left: auto;
  }
  small,
  p {
    font-size: var(--small);
  }
  .actions {
    justify-content: end;
    width: 84px;
  }
</style>
