<!-- @component What a decision would change: the images, the mismatches and the scores. -->
<script lang="ts">
  import type { Boxed } from '../api/client';
  import type { components } from '../api/schema';
  import Thumbnail from '../images/Thumbnail.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { count, counted } from '../ui/words';
  import { MEASURES, shown } from './wording';

  interface Props {
    preview: Boxed<components['schemas']['WordPreview']>;
    label: number;
    /** Whether the decision gives the label, or takes it away. */
    gives: boolean;
  }

  const { preview, label, gives }: Props = $props();
  const { before, after, phrase, captions } = $derived(preview);
  const images = $derived(gives ? preview.gained : preview.lost);
</script>

<dl class="figure">
  <div>
    <dt>Images that {gives ? 'get' : 'lose'} it</dt>
    <dd>{count(images)}</dd>
  </div>
  <div>
    <dt>Mismatches</dt>
    <dd>
      {count(preview.mismatches_go)} go,
      <span class={{ worse: preview.mismatches_come }}>{count(preview.mismatches_come)} come</span>
    </dd>
  </div>
  {#if before && after}
    {#each MEASURES as [measure, name] (measure)}
      {const [from, to] = $derived([shown(before[measure]), shown(after[measure])])}
      <div>
        <dt>{name}</dt>
        <dd>
          {#if from !== to}<span class="quiet">{from} →</span>{/if}
          {to}
        </dd>
      </div>
    {/each}
  {/if}
</dl>
{#if preview.examples.length}
  <ul aria-label="Some of the images that change">
    {#each preview.examples as card (card.id)}
      <li {@attach tip(() => ({ title: card.name, note: card.caption ?? undefined }))}>
        <Thumbnail {card} labels={[label]} threshold={0.3} />
      </li>
    {/each}
  </ul>
{/if}
<p class="quiet">
  {#if preview.decided}
    That is decided already.
  {:else if phrase && !captions}
    No caption holds “{phrase}” yet. It will count in those that you import later.
  {:else if phrase}
    {counted(captions, 'caption')}
    {captions === 1 ? 'holds' : 'hold'} “{phrase}”.
    {before
      ? `Scores are cross-validated; ${counted(before.images, 'gold image')} ${before.images === 1 ? 'shows' : 'show'} the label.`
      : 'Precision and recall can be previewed after the next update.'}
  {/if}
</p>

<style>
  dl {
    display: flex;
    gap: 32px;
    padding: 8px 12px;
    border-radius: var(--radius);
    background: color-mix(in oklab, var(--wash) 70%, var(--raised));
  }
  dt,
  p {
    font-size: var(--small);
    color: var(--quiet);
  }
  dd {
    font-weight: 600;
    white-space: nowrap;
  }
  dd .quiet {
    font-weight: 400;
  }
  .worse {
    color: var(--mismatch);
  }
  ul {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 4px;
  }
  li {
    aspect-ratio: 4 / 3;
    border-radius: 4px;
    background: var(--stage);
  }
</style>
