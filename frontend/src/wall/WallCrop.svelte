<!-- @component One detection on the wall, and what the person has said against it. -->
<script lang="ts">
  import type { Question } from '../api/client';
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import Crop from '../search/Crop.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { percent } from '../ui/words';
  import { cropKey } from './sheet';
  import type { Wall } from './wall.svelte';

  interface Props {
    question: Question;
    wall: Wall;
    project: Project;
    /** Whether the keys act on it. */
    current: boolean;
    onpoint: () => void;
    onrelabel: () => void;
    onedit: () => void;
  }

  const { question, wall, project, current, onpoint, onrelabel, onedit }: Props = $props();
  const { image, detection, crop } = $derived(question);
  const objection = $derived(wall.objections.get(cropKey(question)));
  const colour = $derived(
    labelColour(typeof objection === 'number' ? objection : detection.label_id),
  );
  const tabindex = $derived(current ? 0 : -1);
  let failed = $state(false);

  const describe = () => ({
    title: image.name,
    figures: [['Confidence', percent(detection.confidence)]] as [string, string][],
    note: image.caption ?? undefined,
  });
</script>

<li class={{ current, wrong: objection === 'wrong' }} onfocusin={onpoint} onpointerdown={onpoint}>
  <button
    class="picture"
    data-crop
    {tabindex}
    aria-label="Wrong: {image.name}"
    aria-pressed={objection !== undefined}
    onclick={() => wall.toggle(question)}
    onloadcapture={() => wall.show(question)}
    onerrorcapture={() => (failed = true)}
  >
    {#if failed}
      <Icon name="warning" />
    {:else}
      <Crop picture={crop} alt="" line={{ stroke: 'dashed', colour, thickness: 2 }} />
    {/if}
    {#if objection !== undefined}
      <i><Icon name={objection === 'wrong' ? 'cross' : 'tag'} size={20} /></i>
    {/if}
  </button>
  <div class="line">
    {#if failed}
      <span class="clipped" title="The picture could not be loaded, so it stays undecided">
        Not loaded
      </span>
    {:else if objection === undefined}
      <span class="quiet figure" {@attach tip(describe)}>{percent(detection.confidence)}</span>
    {:else if objection === 'wrong'}
      <strong>Wrong</strong>
    {:else}
      <LabelName id={objection} name={project.labelName(objection)} />
    {/if}
    <span class="actions">
      <Button
        look="bare"
        icon="tag"
        aria-label="Relabel"
        title="Relabel (L)"
        {tabindex}
        onclick={onrelabel}
      />
      <Button
        look="bare"
        icon="pencil"
        aria-label="Fix the box"
        title="Fix the box in its image (E)"
        {tabindex}
        onclick={onedit}
      />
    </span>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template: minmax(0, 1fr) 28px / 100%;
    overflow: hidden;
    border-radius: var(--radius);
    background: var(--panel);
    box-shadow: 0 0 0 1px var(--line);
  }
  .current {
    box-shadow: 0 0 0 2px var(--accent);
  }
  .picture {
    position: relative;
    outline: 0;
    text-align: center;
    background: var(--wash);
  }
  .wrong .picture :global(span) {
    opacity: 0.5;
    filter: grayscale(0.8);
  }
  i {
    position: absolute;
    top: 6px;
    right: 6px;
    display: grid;
    padding: 4px;
    border-radius: 50%;
    color: var(--photo-paper);
    background: var(--photo-ink);
    box-shadow: 0 0 0 1.5px var(--photo-paper);
  }
  .line {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding-left: 8px;
    font-size: var(--small);
  }
  .actions {
    display: flex;
    flex: none;
  }
  li:not(:hover, .current) .actions {
    opacity: 0;
  }
</style>
