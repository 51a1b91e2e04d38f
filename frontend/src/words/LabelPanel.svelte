<!-- @component The selected label's words, at the top of the information panel. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import LabelName from '../labels/LabelName.svelte';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { count } from '../ui/words';
  import CaptionList from './CaptionList.svelte';
  import Cloud from './Cloud.svelte';
  import Decisions from './Decisions.svelte';
  import ProposalDialog from './ProposalDialog.svelte';
  import { MEASURES, type Proposal, shown } from './wording';

  const { project, address }: ViewProps = $props();
  const { label, word } = $derived(address.place);
  let proposal = $state<Proposal>();

  const read = new Read(
    untrack(() => project),
    () => label,
    (label_id) =>
      api.GET('/api/projects/{project}/words/{label_id}', {
        params: { path: { project: project.name, label_id } },
      }),
  );
  const words = $derived(read.data);
  const isRead = $derived(words?.source === 'learned' || words?.source === 'names');

  const EMPTY = {
    learned: 'No word of the captions gives this label. Add one that means it.',
    names: 'No caption holds this label’s name. Add a word that means it.',
    no_captions: 'This round read no captions. Import some and press Update to see their words.',
    next_round: 'No round has read this label yet. The next update shows its words.',
  };

  function propose(kind: Proposal['kind'], phrase?: string) {
    if (!read.stale && words?.source !== 'no_captions') proposal = { kind, phrase };
  }
  const add = () => propose('add');
  const mute = () => propose('mute', word);
  const switchEvidence = () => propose(words?.evidence ? 'evidence_off' : 'evidence_on');

  useKeys('Words of a label', [
    { keys: ['Shift+M'], needs: 'reviewer', does: 'Mute a word', run: mute },
    { keys: ['Shift+A'], needs: 'reviewer', does: 'Add a word', run: add },
    {
      keys: ['Shift+E'],
      needs: 'reviewer',
      does: 'Switch image evidence on or off',
      run: switchEvidence,
    },
  ]);
</script>

<Loaded {read} what="the label’s words">
  {#snippet children({ label_id, source, scores, next_scores, ...panel })}
    <section aria-label="Words of the label" aria-busy={read.stale}>
      <header>
        <h2><LabelName id={label_id} name={project.labelName(label_id)} /></h2>
        {#each scores ? MEASURES : [] as [measure, name, meaning] (measure)}
          {const [now, next] = $derived([
            shown(scores?.[measure]),
            shown((next_scores ?? scores)?.[measure]),
          ])}
          <p
            class="score figure"
            {@attach tip(() => ({
              title: `${name} of the captions`,
              figures: [
                ['This round', now],
                ['With your decisions', next],
                ['Gold images with the label', count(scores?.images ?? 0)],
              ],
              note: `${meaning} Cross-validated, without image evidence.`,
            }))}
          >
            <span class="quiet">{name}</span>
            <b>{now}{now === next ? '' : ` → ${next}`}</b>
          </p>
        {/each}
      </header>
      {#if panel.words.length}
        {#key label_id}
          <Cloud words={panel.words} selected={word} onselect={(word) => address.go({ word })} />
        {/key}
      {:else}
        <p class="quiet empty">{EMPTY[source]}</p>
      {/if}
      {#if source !== 'no_captions' && me.may('reviewer')}
        <div>
          <Button icon="caption" title="Add a word or phrase (Shift+A)" onclick={add}>
            Add a word
          </Button>
          <Button
            icon="box"
            title="Let detections give the label where captions omit it (Shift+E)"
            aria-pressed={panel.evidence}
            onclick={switchEvidence}
          >
            Image evidence: {panel.evidence ? 'on' : 'off'}
          </Button>
        </div>
        {#if panel.often_omitted && !panel.evidence && !word}
          <p class="quiet advice">Captions often omit this label. Image evidence can fill it in.</p>
        {/if}
      {/if}
      <Decisions {project} decisions={panel.decisions} />
    </section>
    {#if word && isRead && !read.stale}
      {#key `${label_id} ${word}`}
        <CaptionList {project} {address} label={label_id} {word} onmute={mute} />
      {/key}
    {/if}
  {/snippet}
</Loaded>

{#if proposal && words}
  <ProposalDialog
    {project}
    {proposal}
    label={words.label_id}
    suggested={words.suggested_label_ids}
    previews={isRead}
    onclose={() => (proposal = undefined)}
  />
{/if}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 8px 16px 12px;
  }
  header,
  h2,
  div {
    display: flex;
    align-items: center;
  }
  header {
    gap: 16px;
    min-height: 32px;
  }
  h2 {
    flex: 1;
    min-width: 0;
    font-size: 15px;
  }
  .score {
    display: grid;
    flex: none;
    justify-items: end;
    line-height: 16px;
  }
  .score span {
    font-size: 11px;
  }
  b {
    font-weight: 600;
  }
  div {
    flex-wrap: wrap;
    gap: 4px;
  }
  div,
  .advice {
    font-size: var(--small);
    line-height: 16px;
  }
  .empty {
    padding: 12px 0;
  }
</style>
