<!-- @component Which round is shown, whether it is in use, and the way back to it. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import { api, attempt } from '../api/client';
  import type { Point } from '../editor/geometry';
  import type { Project } from '../shell/project.svelte';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import Picker from '../ui/Picker.svelte';
  import type { Entry } from './types';
  import { scoreOrFew } from './verdict';

  interface Props {
    project: Project;
    entries: Entry[];
    shown: Entry;
    onshow: (round: number) => void;
    /** Another round has become the current one. */
    onused: (entries: Entry[]) => void;
  }

  const { project, entries, shown, onshow, onused }: Props = $props();
  const at = $derived(entries.indexOf(shown));
  const current = $derived(entries.find((entry) => entry.current));
  /** A held-back round that is the newest must be noticed from the current one too. */
  const waiting = $derived(
    [shown, entries.at(-1)].find((one) => one?.held_back && !one.current && !one.pruned),
  );
  const busy = $derived(project.activeJob && 'Let the job finish or stop it first.');
  let picking: Point | undefined = $state();
  let refusal: string | undefined = $state();
  let left: { from: number; to: number } | undefined = $state();

  const options = $derived(
    entries.toReversed().map(({ number, map50, current, held_back, pruned }) => ({
      number,
      name: `Round ${number}${current ? ', current' : pruned ? ', pruned' : held_back ? ', held back' : ''}`,
      note: scoreOrFew(map50),
    })),
  );

  function step(by: number) {
    const next = entries[at + by];
    if (next) onshow(next.number);
  }

  async function use(number: number, undoable = true) {
    const from = current?.number;
    const params = { path: { project: project.name, number } };
    const { data, error } = await attempt(
      api.POST('/api/projects/{project}/rounds/{number}/use', { params }),
    );
    refusal = error?.message;
    if (error) return;
    left = undoable && from ? { from, to: number } : undefined;
    onused(data);
  }

  useKeys('Rounds', [
    { keys: ['['], does: 'Show the round before', run: () => step(-1) },
    { keys: [']'], does: 'Show the round after', run: () => step(1) },
  ]);
</script>

<header>
  <h2>
    <button
      aria-haspopup="listbox"
      title="Choose a round"
      onclick={({ currentTarget }) => (picking = below(currentTarget))}
    >
      Round {shown.number}<Icon name="down" />
    </button>
  </h2>
  <Button
    look="bare"
    icon="left"
    title="The round before ([)"
    aria-label="The round before"
    disabled={!at}
    onclick={() => step(-1)}
  />
  <Button
    look="bare"
    icon="right"
    title="The round after (])"
    aria-label="The round after"
    disabled={at === entries.length - 1}
    onclick={() => step(1)}
  />
  {#if shown.current}<span class="badge">Current</span>{/if}
  {#if shown.pruned}<span class="badge pruned">Pruned</span>{/if}
  {#if shown === waiting}<span class="badge held">Held back</span>{/if}
  <p class="quiet">
    {shown.parent ? `Continued from round ${shown.parent}` : 'From scratch'} ·
    {new Date(shown.created_at).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    })}
  </p>
  {#if shown.current && left?.to === shown.number}
    {const { from } = $derived(left)}
    <Button icon="undo" disabled={!!busy} title={busy} onclick={() => use(from, false)}>
      Back to round {from}
    </Button>
  {:else if shown.pruned}
    <span class="quiet">Only its scores are kept, so it can no longer be made current.</span>
  {:else if !shown.current && shown !== waiting && me.may('owner')}
    <Button
      disabled={!!busy}
      title={busy ?? 'Make it the current round. Every decision and every other round is kept.'}
      onclick={() => use(shown.number)}
    >
      Use this round
    </Button>
  {/if}
</header>
{#if waiting}
  <div class="warning" role="status">
    <Icon name="warning" />
    <p><strong>Round {waiting.number} was held back.</strong> {waiting.held_back}</p>
    {#if shown !== waiting}<Button onclick={() => onshow(waiting.number)}>Show it</Button>{/if}
    {#if me.may('owner')}
      <Button disabled={!!busy} title={busy} onclick={() => use(waiting.number)}>
        Use it anyway
      </Button>
    {/if}
  </div>
{/if}
{#if refusal}
  <div class="warning" role="alert">
    <Icon name="warning" />
    <p>{refusal}</p>
    <Button onclick={() => (refusal = undefined)}>Dismiss</Button>
  </div>
{/if}
{#if picking}
  <Picker
    label="Find a round"
    {options}
    at={picking}
    onpick={({ number }) => {
      picking = undefined;
      onshow(number);
    }}
    onclose={() => (picking = undefined)}
  />
{/if}

<style>
  header,
  h2 button,
  .warning {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  h2 {
    font-size: 16px;
  }
  h2 button {
    padding: 4px;
    border-radius: var(--radius);
    white-space: nowrap;
  }
  p {
    flex: 1;
    overflow-wrap: anywhere;
  }
  header p {
    margin-left: 8px;
  }
  .badge {
    margin-left: 4px;
    padding: 0 8px;
    border-radius: 10px;
    font-size: var(--small);
    font-weight: 500;
    color: var(--accent);
    background: var(--accent-wash);
    box-shadow: 0 0 0 1px color-mix(in srgb, currentColor 30%, transparent);
  }
  .pruned {
    color: var(--quiet);
    background: none;
  }
  .held,
  .warning {
    color: var(--warning);
    background: var(--warning-wash);
  }
  .warning {
    gap: 8px;
    padding: 8px 8px 8px 16px;
    border-radius: 8px;
  }
</style>
