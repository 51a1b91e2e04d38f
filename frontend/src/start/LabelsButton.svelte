<!-- @component Opens the Labels dialog, and keeps the open images in step with the labels. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import type { Review } from '../review/review.svelte';
  import type { Address } from '../shell/address.svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import LabelEditor from './LabelEditor.svelte';

  const { review, address }: { review: Review; address: Address } = $props();
  const { project } = $derived(review);
  const ids = $derived(project.summary.labels.map(({ id }) => id).join());
  let open = $state(false);

  useKeys('Labels', [
    {
      keys: ['Shift+L'],
      needs: 'owner',
      does: 'Add, rename or merge labels',
      run: () => (open = true),
    },
  ]);

  // A merge changes the boxes that are loaded, whichever tab made it. A label that is created
  // while boxing must not move the queue.
  let known = untrack(() => ids);
  $effect(() => {
    const now = new Set(ids.split(','));
    const left = known.split(',').some((id) => id && !now.has(id));
    if (ids !== known) untrack(() => (left || open ? catchUp() : reloadImage()));
    known = ids;
  });

  // Back, or an old link, can name a label that has gone. Only earlier rounds still have it.
  $effect.pre(() => {
    const { label, screen } = address.place;
    const there = label === undefined || project.summary.labels.some(({ id }) => id === label);
    if (!there && screen !== 'rounds')
      untrack(() => address.amend({ label: undefined, word: undefined }));
  });

  function reloadImage() {
    if (review.imageId !== undefined) void review.desk.load(review.imageId);
  }

  function catchUp() {
    review.forgetRound();
    void review.refresh(true);
  }
</script>

{#if me.may('owner')}
  <Button
    look="bare"
    icon="tag"
    title="Add, rename or merge labels (Shift+L)"
    aria-label="Labels"
    onclick={() => (open = true)}
  />
{/if}

{#if open}
  <Dialog label="Labels" onclose={() => (open = false)}>
    <section>
      <h2>Labels</h2>
      <LabelEditor {project} suggested={12} />
      <div>
        <Button look="bare" icon="cross" aria-label="Close" onclick={() => (open = false)} />
      </div>
    </section>
  </Dialog>
{/if}

<style>
  section {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 12px;
    width: 680px;
    height: min(760px, 100vh - 64px);
    padding: 20px;
    white-space: normal;
  }
  h2 {
    font-size: 15px;
  }
  div {
    position: absolute;
    top: 16px;
    right: 16px;
  }
</style>
