<!-- @component One result: an image above its caption, or an object above its label. -->
<script lang="ts">
  import Thumbnail from '../images/Thumbnail.svelte';
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import { MISMATCH_KINDS } from '../review/marks';
  import type { Project } from '../shell/project.svelte';
  import Icon from '../ui/Icon.svelte';
  import { type Tip, tip } from '../ui/tooltip.svelte';
  import { percent, weight } from '../ui/words';
  import Crop from './Crop.svelte';
  import { excerpt } from './layout';
  import type { Hit } from './question';

  const { hit, project }: { hit: Hit; project: Project } = $props();
  const LISTED = 6;
  const STATES = { open: 'Detection', boxed: 'A person’s box', dismissed: 'Ruled out' };
  const { image, crop, caption, similarity } = $derived(hit);
  const mismatches = $derived(
    image.mismatches.filter(({ label_id }) => !crop || label_id === crop.label_id),
  );

  function describe(): Tip {
    const figures: NonNullable<Tip['figures']> = [];
    if (crop) figures.push([STATES[crop.state], project.labelName(crop.label_id)]);
    if (crop && crop.state !== 'boxed') figures.push(['Confidence', percent(crop.confidence)]);
    if (similarity != null) figures.push(['Similarity', weight(similarity)]);
    for (const { label_id, kind } of mismatches.slice(0, LISTED))
      figures.push([project.labelName(label_id), MISMATCH_KINDS[kind].short]);
    const note = caption?.map(({ text }) => text).join('') ?? image.caption ?? undefined;
    return { title: image.name, figures, note };
  }
</script>

<div class="hit" {@attach tip(describe)}>
  <div class={['picture', crop?.state]}>
    {#if crop}
      {const stroke = $derived(crop.state === 'boxed' ? 'solid' : 'dashed')}
      <Crop picture={crop} alt={image.name} line={{ stroke, colour: labelColour(crop.label_id) }} />
    {:else}
      <Thumbnail card={image} />
    {/if}
    {#if mismatches.length}
      <i role="img" aria-label="Mismatch"><Icon name="unequal" size={11} /></i>
    {/if}
  </div>
  {#if crop}
    <p class="label">
      <LabelName id={crop.label_id} name={project.labelName(crop.label_id)} />
      <span class="quiet figure">
        {{ open: percent(crop.confidence), boxed: 'boxed', dismissed: 'ruled out' }[crop.state]}
      </span>
    </p>
  {:else}
    <p class="caption quiet">
      {#each caption ? excerpt(caption) : [] as { text, marked }, index (index)}
        {#if marked}<mark>{text}</mark>{:else}{text}{/if}
      {:else}
        {image.caption ?? image.name}
      {/each}
    </p>
  {/if}
</div>

<style>
  .picture {
    position: relative;
    height: var(--picture);
    border-radius: 3px;
    background: var(--stage);
  }
  .dismissed {
    opacity: 0.45;
  }
  i {
    position: absolute;
    top: 0;
    right: 0;
    display: grid;
    padding: 2px;
    border-radius: 0 3px;
    color: var(--photo-paper);
    background: var(--photo-mismatch);
  }
  p {
    margin-top: 4px;
    font-size: var(--small);
  }
  .label {
    display: flex;
    justify-content: space-between;
    gap: 6px;
    white-space: nowrap;
  }
  .caption {
    display: -webkit-box;
    height: 32px;
    overflow: hidden;
    line-height: 16px;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  mark {
    border-radius: 2px;
    font-weight: 600;
    color: var(--accent);
    background: var(--accent-wash);
  }
</style>
