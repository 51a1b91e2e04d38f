<!-- @component The search's text, and whether it is sought in captions or describes a picture. -->
<script lang="ts">
  import type { Address } from '../shell/address.svelte';
  import Icon from '../ui/Icon.svelte';
  import { useKeys } from '../ui/keys.svelte';

  const { address }: { address: Address } = $props();
  const MODES = {
    captions: {
      name: 'Captions',
      hint: 'Search captions',
      title: 'Find captions with these words, or a "quoted phrase"',
    },
    description: {
      name: 'Description',
      hint: 'Describe a picture',
      title: 'Find pictures that look like this description',
    },
  };
  const mode = $derived(address.place.by === 'description' ? 'description' : 'captions');
  const sought = $derived(address.place.q ?? '');
  // Two steps, so that only a change of the URL's text overwrites what is being typed.
  let draft = $derived(sought);
  let input: HTMLInputElement;

  function search(by: string) {
    const q = draft.trim() || undefined;
    const change = { q, by: by === 'description' ? by : undefined } as const;
    address.go({ ...change, like: q ? undefined : address.place.like });
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === 'Enter') search(mode);
    else if (event.key === 'Escape') input.blur();
    else if (event.key === 'ArrowDown') document.getElementById('search-results')?.focus();
    else return;
    event.preventDefault();
  }

  function focus() {
    input.focus();
    input.select();
  }

  useKeys('Search', [{ keys: ['/'], does: 'Search captions or by a description', run: focus }]);
</script>

<div class="field">
  <label>
    <Icon name="search" size={14} />
    <input
      bind:this={input}
      bind:value={draft}
      role="searchbox"
      aria-label="Search"
      placeholder={MODES[mode].hint}
      maxlength="500"
      enterkeyhint="search"
      autocomplete="off"
      spellcheck="false"
      {onkeydown}
    />
    <kbd aria-hidden="true">{draft.trim() === sought ? '/' : '↵'}</kbd>
  </label>
  <div role="group" aria-label="Search by">
    {#each Object.entries(MODES) as [by, { name, title }] (by)}
      <button
        aria-pressed={by === mode}
        {title}
        onclick={() => {
          search(by);
          input.focus();
        }}
      >
        {name}
      </button>
    {/each}
  </div>
</div>

<style>
  div,
  label {
    display: flex;
    align-items: center;
  }
  .field {
    flex: 1 1 0;
    min-width: 300px;
    max-width: 560px;
    height: 30px;
    padding-right: 2px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    background: var(--raised);
  }
  .field:has(input:focus) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  label {
    flex: 1;
    gap: 6px;
    min-width: 0;
    padding: 0 8px;
    color: var(--quiet);
    cursor: text;
  }
  input {
    width: 100%;
    height: 28px;
    outline: 0;
    color: var(--text);
    text-overflow: ellipsis;
  }
  input::placeholder {
    color: var(--quiet);
  }
  [role='group'] {
    padding-left: 2px;
    border-left: 1px solid var(--line);
  }
  button {
    height: 24px;
    padding: 0 7px;
    border-radius: 4px;
    font-size: var(--small);
    font-weight: 500;
    color: var(--quiet);
  }
  button:hover,
  [aria-pressed='true'] {
    color: var(--text);
  }
  [aria-pressed='true'] {
    background: var(--wash);
  }
</style>
