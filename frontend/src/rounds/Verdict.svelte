<!-- @component Did it get better, for which labels, and because of what? -->
<script lang="ts">
  import LabelName from '../labels/LabelName.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { change, count } from '../ui/words';
  import Card from './Card.svelte';
  import Change from './Change.svelte';
  import type { Detail } from './types';
  import { causes, figuresOf, headline, movers, range, scoreOrFew } from './verdict';

  const { round, onlabel }: { round: Detail; onlabel: (id: number) => void } = $props();
  const MOST = 3;
  const scored = $derived(round.labels.filter((label) => label.ap50 !== null));
  const compared = $derived(scored.some((label) => label.change_interval));
  const groups = $derived.by(() => {
    if (compared)
      return (['better', 'worse'] as const).map((trend) => {
        const labels = movers(scored, trend);
        return { name: `${count(labels.length)} clearly ${trend}`, labels: labels.slice(0, MOST) };
      });
    const ranked = scored.toSorted((a, b) => (b.ap50 ?? 0) - (a.ap50 ?? 0));
    const half = Math.ceil(ranked.length / 2);
    return [
      { name: 'Strongest', labels: ranked.slice(0, half).slice(0, MOST) },
      { name: 'Weakest', labels: ranked.slice(half).reverse().slice(0, MOST) },
    ].filter((group) => group.labels.length);
  });
</script>

<div class="verdict">
  <Card title="Did it get better?">
    <div>
      <p class="score figure">
        <b>{scoreOrFew(round.map50)}</b>
        <span class="quiet">mAP50</span>
        <big><Change of={round} /></big>
      </p>
      <strong>{headline(round)}</strong>
      <p class="quiet figure small">
        {#if round.map50 === null}
          Import a test split with boxes, or mark more images complete. Then update.
        {:else if round.change_interval}
          95% interval of the change: {range(round.change_interval, change)}
        {:else if round.interval}
          95% interval: {range(round.interval)}
        {/if}
      </p>
    </div>
  </Card>
  <Card title="For which labels?">
    <div class="groups">
      {#each groups as { name, labels } (name)}
        <div>
          <p class="quiet small">{name}</p>
          {#each labels as label (label.id)}
            <button
              onclick={() => onlabel(label.id)}
              {@attach tip(() => ({
                title: label.name,
                figures: figuresOf('AP50', label.ap50, label),
                note: `On ${count(label.boxes)} test boxes.`,
              }))}
            >
              <LabelName id={label.id} name={label.name} />
              {#if compared}
                <Change of={label} />
              {:else}
                <span class="quiet figure">{scoreOrFew(label.ap50)}</span>
              {/if}
            </button>
          {/each}
        </div>
      {:else}
        <p class="quiet none">No label has enough test boxes for a score.</p>
      {/each}
    </div>
  </Card>
  <Card title="Because of what?">
    <ul>
      {#each causes(round) as cause (cause)}<li>{cause}</li>{/each}
    </ul>
  </Card>
</div>

<style>
  .verdict {
    display: grid;
    grid-template-columns: 5fr 6fr 5fr;
    gap: 12px;
  }
  .score {
    display: flex;
    align-items: baseline;
    gap: 8px;
    margin-bottom: 8px;
  }
  b {
    font-size: 32px;
    font-weight: 600;
    line-height: 36px;
    letter-spacing: -0.02em;
  }
  big {
    margin-left: 4px;
    font-size: 18px;
    font-weight: 500;
  }
  .small {
    font-size: var(--small);
  }
  .groups {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 20px;
  }
  .none {
    grid-column: span 2;
  }
  button {
    display: flex;
    justify-content: space-between;
    gap: 6px;
    width: calc(100% + 8px);
    margin: 0 -4px;
    padding: 2px 4px;
    border-radius: 4px;
  }
  button:hover {
    background: var(--wash);
  }
  ul {
    display: grid;
    gap: 4px;
    overflow-wrap: anywhere;
  }
</style>
