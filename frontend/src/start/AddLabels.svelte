<!-- @component A field for new labels, and the captions' nouns as suggestions. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import { search } from '../labels/search';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import { count, counted } from '../ui/words';
  import type { LabelChanges } from './labels.svelte';
  import { namesIn } from './names';

  interface Props {
    project: Project;
    changes: LabelChanges;
    /** How many suggestions show at first. */
    few: number;
    typed?: string;
  }

  let { project, changes, few, typed = $bindable('') }: Props = $props();
  const suggestions = new Read(
    untrack(() => project),
    () => (project.summary.captions ? project.summary.labels : undefined),
    () =>
      api.GET('/api/projects/{project}/start/labels', {
        params: { path: { project: project.name }, query: { limit: 200 } },
      }),
  );
  let more = $state(false);
  let field: HTMLInputElement;
  const names = $derived(namesIn(typed));
  const fitting = $derived(search(suggestions.data ?? [], typed));
  const shown = $derived(more ? fitting : fitting.slice(0, few));

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (names.length) await add(names);
  }

  /** What is typed while it saves stays in the field. */
  async function add(wanted: string[]) {
    const before = typed;
    if ((await changes.add(wanted)) && typed === before) typed = '';
  }

  async function take(name: string, chip: HTMLElement) {
    const next = chip.parentElement?.nextElementSibling?.querySelector('button');
    (typed || !next ? field : next).focus();
    await add([name]);
  }

  // A field drops the line breaks of what is pasted, which would make a list one name.
  function onpaste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData('text') ?? '';
    if (!text.trim().includes('\n')) return;
    event.preventDefault();
    typed = namesIn(`${typed},${text}`).join(', ');
  }
</script>

<form {onsubmit}>
  <input
    bind:this={field}
    bind:value={typed}
    aria-label="New labels"
    placeholder="Type a name, or several with commas between"
    autocomplete="off"
    spellcheck="false"
    oninput={() => (changes.refusal = undefined)}
    {onpaste}
    {@attach (input) => input.focus()}
  />
  <Button type="submit" disabled={!names.length}>
    {names.length > 1 ? `Add ${count(names.length)}` : 'Add'}
  </Button>
</form>
{#if changes.refusal}<p class="refusal" role="alert">{changes.refusal}</p>{/if}

<section aria-label="Suggested labels">
  {#if !project.summary.captions}
    <p class="quiet">With captions, their frequent nouns would be suggested here.</p>
  {:else if suggestions.failure}
    <p class="quiet">No suggestions. {suggestions.failure.message}</p>
    <Button onclick={() => suggestions.reload()}>Try again</Button>
  {:else if !suggestions.data}
    <p class="quiet">Reading the captions for suggestions…</p>
  {:else if !suggestions.data.length}
    <p class="quiet">The captions have no more English nouns to suggest.</p>
  {:else if shown.length}
    <p class="quiet">From the captions, with the number of images that name each</p>
    <ul class={{ more }}>
      {#each shown as { name, images, words } (name)}
        {const also = $derived(words.length ? `, also as ${words.join(', ')}` : '')}
        <li>
          <button
            title="In the captions of {counted(images, 'image')}{also}"
            aria-label="Add {name}, {counted(images, 'image')}"
            onclick={({ currentTarget }) => take(name, currentTarget)}
          >
            {name} <small class="quiet figure">{count(images)}</small>
          </button>
        </li>
      {/each}
      {#if fitting.length > few}
        <li>
          <button class="toggle" onclick={() => (more = !more)}>{more ? 'Fewer' : 'More'}</button>
        </li>
      {/if}
    </ul>
  {/if}
</section>

<style>
  form {
    display: flex;
    gap: 8px;
  }
  input {
    flex: 1;
    height: 28px;
    padding: 0 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    outline-offset: -1px;
  }
  input::placeholder {
    color: var(--quiet);
  }
  .refusal {
    padding: 4px 8px;
    border-radius: var(--radius);
    color: var(--warning);
    background: var(--warning-wash);
    overflow-wrap: anywhere;
  }
  section {
    display: grid;
    justify-items: start;
    gap: 8px;
  }
  section p,
  small {
    font-size: var(--small);
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  .more {
    max-height: 30vh;
    overflow-y: auto;
  }
  button {
    padding: 2px 8px;
    border: 1px solid var(--edge);
    border-radius: 12px;
    outline-offset: -1px;
  }
  button:hover {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  .toggle {
    border-color: transparent;
    color: var(--accent);
  }
</style>
