<script lang="ts">
  import type { ImageDetail } from '../../api/client';
  import { labelColour } from '../../labels/colour';
  import LabelName from '../../labels/LabelName.svelte';
  import type { Project } from '../../shell/project.svelte';
  import { percent } from '../../ui/words';
  import { markWords } from '../captions';

  const { image, project }: { image: ImageDetail; project: Project } = $props();
</script>

{#if image.extracted.length}
  <ul class="labels" aria-label="Labels that the captions give">
    {#each image.extracted as { label_id, score, word } (label_id)}
      <li>
        <LabelName id={label_id} name={project.labelName(label_id)} />
        {#if word}
          <span class="quiet figure" title="How sure it is that the captions give this label">
            {percent(score)}
          </span>
        {:else}
          <span class="quiet figure" title="Image evidence: an earlier detection gave this label">
            {percent(score)}, from the image
          </span>
        {/if}
      </li>
    {/each}
  </ul>
{/if}
{#each image.captions as caption (caption)}
  <p dir="auto">
    {#each markWords(caption, image.extracted) as { text, label }, index (index)}
      {#if label === undefined}{text}{:else}<mark
          title="Gives the label {project.labelName(label)}"
          style:--colour={labelColour(label)}
        >
          {text}
        </mark>{/if}
    {/each}
  </p>
{:else}
  <p class="quiet">This image has none.</p>
{/each}

<style>
  .labels {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  li {
    display: flex;
    gap: 6px;
    min-width: 0;
    padding: 1px 8px;
    border-radius: 4px;
    font-size: var(--small);
    background: var(--wash);
  }
  span {
    flex: none;
  }
  p {
    line-height: 18px;
  }
  mark {
    margin: 0 -1px;
    padding: 0 1px;
    border-radius: 2px;
    color: inherit;
    background: color-mix(in srgb, var(--colour) 24%, transparent);
    box-shadow: 0 1.5px var(--colour);
  }
</style>
