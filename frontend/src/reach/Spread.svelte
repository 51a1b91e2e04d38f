<!-- @component The boxes that one decision reaches. Each is a switch for its veto. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { ReachedBox } from '../api/client';
  import { labelColour } from '../labels/colour';
  import Crop from '../search/Crop.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import { rove } from '../ui/rove';
  import { weight } from '../ui/words';
  import { verdictOf } from './scope';
  import type { Vetoes } from './vetoes.svelte';

  interface Props {
    decision: number;
    boxes: ReachedBox[];
    /** Whether the server has the whole decision vetoed. */
    wasStopped: boolean;
    project: Project;
    vetoes: Vetoes;
  }

  const { decision, boxes, wasStopped, project, vetoes }: Props = $props();
  const stopped = $derived(vetoes.said(decision) ?? wasStopped);
  const nameOf = (label: number) => project.labelName(label);
  const title = $derived.by(() => {
    const { label_id, verdict } = boxes.find((one) => one.verdict !== one.label_id) ?? {};
    if (label_id === undefined) return `Like one ${nameOf(boxes[0]?.label_id ?? -1)}`;
    const fate = verdict == null ? 'ruled out' : `relabelled as ${nameOf(verdict)}`;
    return `Like one ${nameOf(label_id)}, ${fate}`;
  });
</script>

<section aria-label="Decision {decision}">
  <header>
    <h3 class="clipped" title="{title} (decision {decision})">{title}</h3>
    {#if me.may('reviewer')}
      <Button
        look="bare"
        title="All that this decision reaches"
        onclick={() => vetoes.set(!stopped, decision)}
      >
        {stopped ? 'Let it spread' : 'Veto all'}
      </Button>
    {/if}
  </header>
  <div class="boxes" {@attach rove('button', { ArrowLeft: -1, ArrowRight: 1 })}>
    {#each boxes as box, index (`${box.image.id}/${box.label_id}/${box.crop.box}`)}
      {const vetoed = $derived(stopped || (vetoes.said(decision, box) ?? box.vetoed))}
      {const verdict = $derived(verdictOf(box, nameOf))}
      {const colour = $derived(labelColour(box.verdict ?? box.label_id))}
      <button
        tabindex={index ? -1 : 0}
        aria-pressed={vetoed}
        disabled={stopped || !me.may('reviewer')}
        class={{ shown: !stopped }}
        title="{box.image.name}: {verdict}.{me.may('reviewer')
          ? ` Click to ${vetoed ? 'restore' : 'veto'} it.`
          : ''}"
        onclick={() => vetoes.set(!vetoed, decision, box)}
      >
        <span class="picture">
          <Crop
            picture={box.crop}
            alt="Veto {box.image.name}"
            line={{ stroke: box.verdict === null ? 'dashed' : 'dotted', colour }}
          />
        </span>
        {#if vetoed}<i><Icon name="absent" size={12} />Vetoed</i>{/if}
        <b class="clipped">{verdict}</b>
        <span class="quiet figure">hop {box.hop} · w {weight(box.weight)}</span>
      </button>
    {/each}
  </div>
</section>

<style>
  section {
    --cell: clamp(120px, 7.5vw, 160px);
    min-width: calc(2 * var(--cell) + 26px);
    flex-grow: 1;
    padding: 0 8px 8px;
    border: 1px solid var(--edge);
    border-radius: 8px;
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    height: 36px;
    margin-right: -4px;
    contain: inline-size;
  }
  header > :global(button) {
    color: var(--accent);
  }
  .boxes {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
  button {
    position: relative;
    display: grid;
    grid-template-columns: var(--cell);
    border-radius: 4px;
    font-size: var(--small);
    line-height: 16px;
    opacity: 1;
  }
  .picture {
    aspect-ratio: 1;
    margin-bottom: 4px;
    overflow: hidden;
    border-radius: inherit;
    background: var(--stage);
  }
  button:hover:enabled .picture {
    box-shadow: 0 0 0 2px var(--edge);
  }
  [aria-pressed='true'] .picture {
    opacity: 0.5;
    filter: grayscale(0.8);
  }
  b {
    font-weight: 500;
  }
  [aria-pressed='true'] b {
    text-decoration: line-through;
  }
  i {
    position: absolute;
    top: 4px;
    left: 4px;
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 2px 6px;
    border-radius: 4px;
    font-style: normal;
    color: var(--photo-paper);
    background: var(--photo-ink);
  }
  .shown:disabled {
    opacity: 1;
  }
</style>
