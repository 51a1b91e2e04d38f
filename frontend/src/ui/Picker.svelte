<!-- @component Choose one of many names by typing part of it. -->
<script lang="ts" generics="T extends { name: string; colour?: string; note?: string }">
  import type { Point } from '../editor/geometry';
  import { search } from '../labels/search';
  import { sameName } from '../start/names';
  import Dialog from './Dialog.svelte';
  import Icon from './Icon.svelte';

  interface Props {
    label: string;
    options: T[];
    at?: Point;
    onpick: (option: T) => void;
    /** With it, a name that no option has is offered as a new one. */
    oncreate?: (name: string) => void;
    onclose: () => void;
  }

  const { label, options, at, onpick, oncreate, onclose }: Props = $props();
  const id = $props.id();
  let query = $state('');
  let active = $state(0);
  const found = $derived(search(options, query));
  const fresh = $derived(
    oncreate && !options.some(({ name }) => sameName(name, query)) ? query.trim() : '',
  );
  const rows = $derived(found.length + (fresh ? 1 : 0));

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const option = found[active];
    if (step && rows) {
      active = (active + step + rows) % rows;
      document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter' && option) onpick(option);
    else if (event.key === 'Enter' && fresh) oncreate?.(fresh);
    else return;
    event.preventDefault();
  }
</script>

<Dialog {label} {at} {onclose}>
  <label>
    <Icon name="search" />
    <input
      bind:value={query}
      role="combobox"
      aria-label={label}
      aria-controls={id}
      aria-expanded="true"
      aria-activedescendant={rows ? `${id}-${active}` : undefined}
      placeholder="{label}…"
      autocomplete="off"
      spellcheck="false"
      oninput={() => (active = 0)}
      {onkeydown}
    />
  </label>
  <div {id} role="listbox" aria-label={label}>
    {#each found as option, index (option)}
      <button
        id="{id}-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        title={option.name}
        onpointermove={() => (active = index)}
        onclick={() => onpick(option)}
      >
        {#if option.colour}<i style:background={option.colour}></i>{/if}
        <span class="clipped">{option.name}</span>
        {#if option.note}<small class="quiet figure">{option.note}</small>{/if}
      </button>
    {/each}
    {#if fresh}
      <button
        id="{id}-{found.length}"
        role="option"
        tabindex="-1"
        aria-selected={active === found.length}
        title={fresh}
        onpointermove={() => (active = found.length)}
        onclick={() => oncreate?.(fresh)}
      >
        <Icon name="tag" size={12} />
        <span class="clipped">Create “{fresh}”</span>
      </button>
    {/if}
  </div>
  {#if !rows}<p class="quiet">No name has these letters.</p>{/if}
</Dialog>

<style>
  label,
  button {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  label {
    width: 280px;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
    color: var(--quiet);
  }
  input {
    flex: 1;
    height: 40px;
    outline: 0;
    color: var(--text);
  }
  input::placeholder {
    color: var(--quiet);
  }
  div {
    width: 280px;
    max-height: 260px;
    padding: 4px;
    overflow-y: auto;
  }
  button {
    width: 100%;
    padding: 4px 8px;
    border-radius: 4px;
  }
  [aria-selected='true'] {
    background: var(--accent-wash);
  }
  i {
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 3px;
  }
  small {
    flex: none;
    margin-left: auto;
    font-size: var(--small);
  }
  p {
    padding: 0 12px 12px;
  }
</style>
