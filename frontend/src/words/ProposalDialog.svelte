<!-- @component Shows what a decision on a word or on image evidence changes, and makes it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { counted } from '../ui/words';
  import Effects from './Effects.svelte';
  import { save } from './saving';
  import type { Proposal } from './wording';

  interface Props {
    project: Project;
    label: number;
    proposal: Proposal;
    /** The labels that captions often omit, and whose evidence is off. */
    suggested: number[];
    /** Whether a round has read this label, so that there is something to preview. */
    previews: boolean;
    onclose: () => void;
  }

  const { project, label, proposal, suggested, previews, onclose }: Props = $props();
  const TEXTS = {
    mute: [
      'Mute a word for',
      'Mute',
      'It will no longer give this label. Mute a phrase to keep its words elsewhere.',
    ],
    add: [
      'Add a word for',
      'Add',
      'A caption with this word or phrase, or its plural, will give this label.',
    ],
    evidence_on: [
      'Use image evidence for',
      'Switch on',
      'Where the captions omit it, a likely detection will give the label. The detector then learns from that, and it is no longer a mismatch.',
    ],
    evidence_off: [
      'Stop image evidence for',
      'Switch off',
      'Only the captions will give this label.',
    ],
  };
  const { kind } = $derived(proposal);
  const [title, verb, explanation] = $derived(TEXTS[kind]);
  const name = $derived(project.labelName(label));
  const worded = $derived(kind === 'mute' || kind === 'add');
  const others = $derived(kind === 'evidence_on' ? suggested.filter((id) => id !== label) : []);

  let text = $state(untrack(() => proposal.phrase ?? ''));
  let withOthers = $state(false);
  let saving = $state(false);
  let failure = $state<string>();
  const ready = $derived(!worded || /[\p{L}\p{N}]/u.test(text));
  const phrase = $derived(worded ? text.trim() : undefined);
  const label_ids = $derived(withOthers ? [label, ...others] : [label]);
  /** Trying the same decision again sends the same key, so it counts once. */
  const body = $derived({ key: crypto.randomUUID(), kind, phrase, label_ids });

  const read = new Read(
    untrack(() => project),
    () => (ready && previews ? { kind, phrase } : undefined),
    (query) =>
      api.GET('/api/projects/{project}/words/{label_id}/preview', {
        params: { path: { project: project.name, label_id: label }, query },
      }),
  );

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (saving) return;
    saving = true;
    failure = (await save(project, body))?.message;
    saving = false;
    if (!failure) onclose();
  }

  const focus = (control: HTMLElement) => queueMicrotask(() => control.focus());
</script>

<Dialog label="{title} {name}" {onclose}>
  <form {onsubmit}>
    <h2 class="clipped" title={name}>{title} “{name}”</h2>
    <p class="quiet">{explanation}</p>
    {#if worded}
      <input
        type="text"
        aria-label="Word or phrase"
        placeholder="Word or phrase"
        maxlength="200"
        autocomplete="off"
        dir="auto"
        bind:value={text}
        {@attach focus}
      />
    {/if}
    <section aria-label="Preview" aria-busy={read.loading}>
      {#if !previews}
        <p class="quiet empty">No round has read this label yet, so there is nothing to preview.</p>
      {:else if ready}
        <Loaded {read} what="the preview">
          {#snippet children(preview)}
            <Effects {preview} {label} gives={kind === 'add' || kind === 'evidence_on'} />
          {/snippet}
        </Loaded>
      {:else}
        <p class="quiet empty">Type to see what would change.</p>
      {/if}
    </section>
    {#if others.length}
      <label title={others.map((id) => project.labelName(id)).join(', ')}>
        <input type="checkbox" bind:checked={withOthers} />
        <span class="clipped">
          Also for {counted(others.length, 'other label')} that captions tend to omit:
          <span class="quiet">{others.map((id) => project.labelName(id)).join(', ')}</span>
        </span>
      </label>
    {/if}
    {#if failure}<p role="alert">Not saved. {failure}</p>{/if}
    <footer>
      <span class="quiet">The next update learns it.</span>
      <Button look="bare" onclick={onclose}>Cancel</Button>
      <Button
        look="primary"
        type="submit"
        disabled={!ready || (!read.stale && read.data?.decided)}
        {@attach !worded && focus}
      >
        {verb}
      </Button>
    </footer>
  </form>
</Dialog>

<style>
  form,
  section {
    display: flex;
    flex-direction: column;
    gap: 8px;
  }
  form {
    width: 560px;
    padding: 20px;
    overflow-wrap: anywhere;
  }
  h2 {
    font-size: 15px;
  }
  input[type='text'] {
    height: 32px;
    padding: 0 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    outline-offset: -1px;
  }
  /* As high as a full preview, so that the field stays put while one types. */
  input + section {
    min-height: 288px;
  }
  .empty {
    margin: auto;
  }
  label,
  footer {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  footer span {
    flex: 1;
    font-size: var(--small);
  }
  [role='alert'] {
    padding: 4px 8px;
    border-radius: var(--radius);
    color: var(--warning);
    background: var(--warning-wash);
  }
</style>
