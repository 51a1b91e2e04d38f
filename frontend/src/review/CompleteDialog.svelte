<!-- @component Asks before "complete" turns things that are in view into background. -->
<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { counted } from '../ui/words';
  import { distinctObjects } from './acts';
  import type { Review } from './review.svelte';
  import type { Tools } from './tools.svelte';

  const { review, tools, moveOn }: { review: Review; tools: Tools; moveOn: boolean } = $props();
  const open = $derived(review.marks.filter((mark) => mark.open));
  const them = $derived(open.length === 1 ? 'it' : 'them');
  const unboxed = $derived(tools.unboxed.map((label) => review.project.labelName(label)));

  const keep = () => tools.complete(distinctObjects(open), moveOn);
  const drop = () => tools.complete([], moveOn);

  function onkeydown(event: KeyboardEvent) {
    const action = { c: open.length ? keep : undefined, x: drop }[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
</script>

<svelte:window {onkeydown} />

<Dialog label="Mark the image complete" onclose={() => tools.putDown()}>
  <section>
    <h2>Mark the image complete?</h2>
    <p class="quiet">Only its solid boxes are kept. Everything else is taught as background.</p>
    {#if open.length}
      <p><strong>{counted(open.length, 'unconfirmed detection')}</strong> will not be kept.</p>
    {/if}
    {#if unboxed.length}
      <p>Without a box, these will count as absent: <strong>{unboxed.join(', ')}</strong>.</p>
    {/if}
    <div>
      <Button look="bare" onclick={() => tools.putDown()}>Cancel</Button>
      {#if open.length}
        <Button key="C" onclick={keep}>
          Confirm {them} and complete
        </Button>
      {/if}
      <Button key="X" onclick={drop}>
        {open.length ? `Drop ${them} and complete` : 'Mark complete'}
      </Button>
    </div>
  </section>
</Dialog>

<style>
  section {
    display: grid;
    gap: 8px;
    width: 540px;
    padding: 20px;
    overflow-wrap: anywhere;
  }
  h2 {
    font-size: 15px;
  }
  div {
    display: flex;
    justify-content: end;
    gap: 8px;
    margin-top: 12px;
  }
</style>
