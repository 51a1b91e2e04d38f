<!-- @component One flag: its crop, the reason, what can be done, and the crops that explain it. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { Flag } from '../api/client';
  import Outline from '../editor/Outline.svelte';
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import Crop from '../search/Crop.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { percent } from '../ui/words';
  import Examples from './Examples.svelte';
  import { fixName, QUESTIONS, type Standing } from './flags';

  interface Props {
    flag: Flag;
    project: Project;
    selected: boolean;
    dismissed: boolean;
    onanswer: (standing: Standing) => void;
    onopen: () => void;
  }

  const { flag, project, selected, dismissed, onanswer, onopen }: Props = $props();
  const { crop, fix, dismissal } = $derived(flag);
  const name = $derived(project.labelName(crop.label_id));
  const colour = $derived(labelColour(crop.label_id));
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = $derived(crop.window);
  const keyed = (key: string) => (selected ? key : undefined);
  const DOUBT = 'The chance of a mistake, in a project where one box in ten is wrong.';

  // Crops are cut from the originals, and a page of them would hold up the saving of answers.
  let seen = $state(false);
  function watch(row: Element) {
    const observer = new IntersectionObserver((entries) => {
      seen ||= entries.some((entry) => entry.isIntersecting);
    });
    observer.observe(row);
    return () => observer.disconnect();
  }
</script>

<article aria-label="{QUESTIONS[flag.kind]} {name} in {crop.image_name}" {@attach watch}>
  <div
    class="picture"
    {@attach tip(() => ({
      title: `${name} in ${crop.image_name}`,
      note: fix?.kind === 'adjust' ? 'The dashed white box is the suggested place.' : undefined,
    }))}
  >
    <Crop picture={crop} alt="The flagged {name}" />
    <svg viewBox="{x0} {y0} {x1 - x0} {y1 - y0}" aria-hidden="true">
      {#if crop.drawn}<Outline box={crop.box} stroke="solid" {colour} />{/if}
      {#if fix?.after && fix.kind !== 'relabel'}
        <Outline box={fix.after.box} stroke="dashed" colour="var(--photo-paper)" />
      {/if}
    </svg>
  </div>
  <div class="words">
    <h2><LabelName id={crop.label_id} {name} /><span>{QUESTIONS[flag.kind]}</span></h2>
    <p class="facts quiet">
      <span class="figure" {@attach tip(() => ({ title: 'Doubt', note: DOUBT }))}>
        {percent(Math.min(flag.doubt, 0.99))} doubt ·
      </span>
      <span class="clipped" title={crop.image_name}>{crop.image_name}</span>
    </p>
    <p class="reason">{flag.reason}</p>
    {#if dismissed && dismissal}
      {const when = $derived(new Date(dismissal.created_at))}
      <p class="quiet">
        It is right, said {dismissal.author} on
        {when.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}.
      </p>
    {/if}
    <div class="actions">
      {#if dismissed}
        {#if me.may('reviewer')}
          <Button icon="undo" key={keyed('C')} onclick={() => onanswer('open')}>
            Flag it again
          </Button>
        {/if}
      {:else}
        {#if fix && me.may('annotator')}
          {const title = $derived(fixName(fix, (id) => project.labelName(id)))}
          <Button icon="pencil" key={keyed('A')} {title} onclick={() => onanswer('fixed')}>
            <span class="clipped">{title}</span>
          </Button>
        {/if}
        {#if me.may('reviewer')}
          <Button icon="check" key={keyed('C')} onclick={() => onanswer('dismissed')}>
            It is right
          </Button>
        {/if}
      {/if}
      <Button look="bare" key={keyed('E')} onclick={onopen}>Open in the editor</Button>
    </div>
  </div>
  <div class="examples">
    {#each seen ? flag.examples : [] as examples (examples.label_id)}
      <Examples {examples} name={project.labelName(examples.label_id)} />
    {/each}
  </div>
</article>

<style>
  article {
    --example: clamp(76px, 6.5vw, 108px);
    --side: calc(2 * var(--example) + 48px);
    display: grid;
    grid-template-columns: var(--side) minmax(0, 1fr) calc(4 * var(--example) + 12px);
    gap: 24px;
    padding: 12px;
  }
  .picture {
    position: relative;
    height: var(--side);
    border-radius: var(--radius);
    background: var(--wash);
  }
  svg {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .words {
    display: flex;
    flex-direction: column;
    gap: 4px;
  }
  h2,
  .facts {
    display: flex;
    gap: 4px;
    white-space: nowrap;
  }
  h2 {
    gap: 12px;
    font-size: 15px;
  }
  .reason {
    max-width: 64ch;
    margin-top: 8px;
    overflow-wrap: anywhere;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-top: auto;
    padding-top: 8px;
  }
  .examples {
    display: grid;
    grid-template-columns: 100%;
    align-content: start;
    gap: 4px;
  }
</style>
