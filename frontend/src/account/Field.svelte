<!-- @component A line of text under its name. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends HTMLInputAttributes {
    label: string;
    value: string;
    hint?: string;
    /** It takes the focus when it appears. */
    first?: boolean;
  }

  let { label, value = $bindable(), hint, first = false, ...rest }: Props = $props();
  const id = $props.id();
</script>

<div>
  <label for={id}>{label}</label>
  <input
    {id}
    required
    autocapitalize="off"
    autocomplete="off"
    spellcheck="false"
    aria-describedby={hint && `${id}-hint`}
    bind:value
    {...rest}
    {@attach (input) => void (first && queueMicrotask(() => input.focus()))}
  />
  {#if hint}<p id="{id}-hint" class="quiet">{hint}</p>{/if}
</div>

<style>
  div {
    display: grid;
    flex: 1 1 120px;
    gap: 4px;
  }
  label {
    font-weight: 500;
  }
  input {
    width: 100%;
    height: 32px;
    padding: 0 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    outline-offset: -1px;
  }
  input:read-only {
    background: var(--wash);
  }
  input::placeholder {
    color: var(--quiet);
  }
  p {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
