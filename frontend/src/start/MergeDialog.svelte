<!-- @component Asks what kind of merge it is, and shows what each would leave. -->
<script lang="ts">
  import type { Label } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { count, counted } from '../ui/words';
  import type { LabelChanges } from './labels.svelte';

  interface Props {
    changes: LabelChanges;
    label: Label;
    into: Label;
    onclose: () => void;
  }

  const { changes, label, into, onclose }: Props = $props();
  const KINDS = [
    ['different', 'They were different things', 'where people looked for both'],
    ['synonyms', 'They were two names for one thing', 'where people looked for either'],
  ] as const;
  let kind: (typeof KINDS)[number][0] = $state('different');
  let sending = $state(false);
  // Not the project's version: once merged, there is nothing to ask.
  const preview = new Read(
    { version: '' },
    () => 'once',
    () => changes.preview(label, into),
  );

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    sending = true;
    await changes.merge(label, into, kind === 'synonyms');
    onclose();
  }
</script>

<Dialog label="Merge labels" {onclose}>
  <form {onsubmit}>
    <h2>Merge “{label.name}” into “{into.name}”?</h2>
    <p class="quiet">
      Its boxes and detections take that name, and an object that has both counts once. You can undo
      this at any time.
    </p>
    {#each KINDS as [value, title, rule] (value)}
      {const outcome = $derived(preview.data?.[value])}
      <label>
        <input type="radio" name="kind" {value} bind:group={kind} />
        <strong>{title}</strong>
        <span class="quiet figure">
          {#if outcome}
            {count(outcome.boxes)}
            {outcome.boxes === 1 ? 'box' : 'boxes'}; complete in
            {counted(outcome.complete_images, 'image')}, {rule}
          {:else}
            Complete {rule}{preview.failure ? '' : '. Counting…'}
          {/if}
        </span>
      </label>
    {/each}
    <div>
      <Button look="bare" onclick={onclose}>Cancel</Button>
      <Button look="primary" type="submit" disabled={sending}>Merge</Button>
    </div>
  </form>
</Dialog>

<style>
  form {
    display: grid;
    gap: 8px;
    width: 540px;
    padding: 20px;
    overflow-wrap: anywhere;
  }
  h2 {
    font-size: 15px;
  }
  label {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 0 8px;
    padding: 8px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    cursor: pointer;
  }
  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  span {
    grid-column: 2;
  }
  div {
    display: flex;
    justify-content: end;
    gap: 8px;
    margin-top: 12px;
  }
</style>
