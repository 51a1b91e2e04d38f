<!-- @component One filter: its name, or what it is set to and a way to lift it. -->
<script lang="ts" generics="T">
  import type { Point } from '../editor/geometry';
  import { below } from '../ui/anchor';
  import Icon from '../ui/Icon.svelte';
  import Picker from '../ui/Picker.svelte';

  interface Props {
    name: string;
    options: { value: T; name: string; short?: string; colour?: string }[];
    value: T | undefined;
    onchange: (value?: T) => void;
  }

  const { name, options, value, onchange }: Props = $props();
  const chosen = $derived(options.find((option) => option.value === value));
  const label = $derived(`Filter by ${name.toLowerCase()}`);
  let opener: HTMLElement;
  let at: Point | undefined = $state();

  function change(to?: T) {
    at = undefined;
    onchange(to);
    opener.focus();
  }
</script>

<div class={{ chosen }}>
  <button
    bind:this={opener}
    aria-haspopup="dialog"
    aria-label={chosen ? `${name}: ${chosen.short ?? chosen.name}` : label}
    title={chosen ? `${name}: ${chosen.name}` : label}
    onclick={() => (at = below(opener))}
  >
    {#if chosen?.colour}<i style:background={chosen.colour}></i>{/if}
    <span class="clipped">{chosen?.short ?? chosen?.name ?? name}</span>
    {#if !chosen}<Icon name="down" size={12} />{/if}
  </button>
  {#if chosen}
    {const lift = $derived(`Remove the ${name.toLowerCase()} filter`)}
    <button class="lift" aria-label={lift} title={lift} onclick={() => change()}>
      <Icon name="cross" size={12} />
    </button>
  {/if}
</div>
{#if at}
  <Picker
    {label}
    {options}
    {at}
    onpick={(option) => change(option.value)}
    onclose={() => (at = undefined)}
  />
{/if}

<style>
  div {
    display: flex;
    flex: none;
    max-width: 168px;
    height: 28px;
    border-radius: var(--radius);
    color: var(--quiet);
  }
  .chosen {
    flex: 0 1 auto;
    min-width: 64px;
    color: var(--accent);
    background: var(--accent-wash);
  }
  button {
    display: flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
    padding: 0 6px 0 8px;
    border-radius: inherit;
    font-weight: 500;
  }
  .chosen button:first-child {
    padding-right: 0;
  }
  div:not(.chosen) button:hover {
    color: var(--text);
    background: var(--wash);
  }
  .lift {
    flex: none;
    padding: 0 6px;
  }
  i {
    flex: none;
    width: 10px;
    height: 10px;
    margin-right: 2px;
    border-radius: 3px;
  }
</style>
