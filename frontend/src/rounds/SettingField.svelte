<!-- @component One setting, which saves itself. A value that is refused stays in the field. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import Button from '../ui/Button.svelte';
  import { plain } from './verdict';

  interface Props {
    name: string;
    about: string;
    setting: { value: number; default: number };
    /** Null resets it. Resolves to the reason if it was not saved. */
    save: (value: number | null) => Promise<string | undefined>;
  }

  const { name, about, setting, save }: Props = $props();
  const id = $props.id();
  const stored = $derived(setting.value);
  let typed: number | null = $derived(stored);
  let refusal: string | undefined = $state();
  let saved = $state(false);

  async function send(value: number | null) {
    saved = false;
    refusal = await save(value);
    saved = !refusal;
    if (saved && value === null) typed = setting.default;
  }

  function onchange() {
    if (typed === null) refusal = 'Type a number.';
    else void send(typed);
  }
</script>

<div class="field">
  <div class="row">
    <label for={id}>{name}</label>
    <small class="quiet" role="status">{saved && !refusal ? 'Saved' : ''}</small>
    {#if (stored !== setting.default || refusal) && me.may('owner')}
      {const reset = $derived(`Reset ${name} to ${plain(setting.default)}`)}
      <Button look="bare" icon="undo" title={reset} aria-label={reset} onclick={() => send(null)} />
    {/if}
    <input
      {id}
      class="figure"
      type="number"
      min="0"
      step="any"
      readonly={!me.may('owner')}
      bind:value={typed}
      aria-describedby="{id}-about"
      aria-invalid={!!refusal}
      {onchange}
    />
  </div>
  {#if refusal}
    <p class="refusal" role="alert">
      Not saved. {refusal} <button onclick={onchange}>Try again</button>
    </p>
  {/if}
  <p id="{id}-about" class="quiet">{about}</p>
</div>

<style>
  .field {
    display: grid;
    gap: 4px;
  }
  .row {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  label {
    flex: 1;
    font-weight: 500;
  }
  input {
    width: 60px;
    height: 28px;
    padding: 0 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    text-align: right;
    appearance: textfield;
  }
  input:read-only {
    border-color: transparent;
  }
  input::-webkit-inner-spin-button {
    display: none;
  }
  p,
  small {
    font-size: var(--small);
    line-height: 16px;
  }
  .refusal {
    color: var(--warning);
  }
  .refusal button {
    text-decoration: underline;
  }
</style>
