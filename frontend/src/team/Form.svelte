<!-- @component A dialog that asks for a few values, each in a `label`, and sends them. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Fields from '../account/Form.svelte';
  import Sheet from '../account/Sheet.svelte';

  interface Props {
    title: string;
    verb: string;
    /** Resolves to the reason if it did not work. Otherwise the dialog closes. */
    send: () => Promise<string | undefined>;
    onclose: () => void;
    children: Snippet;
  }

  const { title, verb, send, onclose, children }: Props = $props();
</script>

<Sheet {title} width={520} {onclose}>
  <Fields action={verb} send={async () => (await send()) ?? void onclose()}>
    <div>{@render children()}</div>
  </Fields>
</Sheet>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
    font-size: 13px;
  }
  div > :global(:not(label.half)) {
    grid-column: 1 / -1;
  }
  div :global(label) {
    display: grid;
    align-content: start;
    gap: 4px;
    font-weight: 500;
  }
  div :global(:is(input, select, textarea)) {
    width: 100%;
    min-height: 32px;
    padding: 4px 8px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    font: inherit;
    font-weight: 400;
    color: inherit;
    background: var(--raised);
    outline-offset: -1px;
    resize: none;
  }
  div :global(select) {
    padding-left: 4px;
  }
  div :global(::placeholder) {
    color: var(--quiet);
  }
</style>
