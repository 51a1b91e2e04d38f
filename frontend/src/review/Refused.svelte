<!-- @component The first refused decision. It asks, but takes no key from the work in hand. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import type { ImageDetail } from '../api/client';
  import Alert from '../shell/Alert.svelte';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import { count } from '../ui/words';
  import { loadImage } from './channel';
  import { conflictOf } from './conflict';
  import ConflictDialog from './ConflictDialog.svelte';
  import type { Refusal } from './letters';
  import type { Review } from './review.svelte';
  import { deedWords, listed } from './wording';

  const props: { review: Review; refusal: Refusal } = $props();
  const { review, refusal } = untrack(() => ({ ...props }));
  const { project, desk } = review;
  const { act, status } = refusal;
  const clashed = status === 409;
  let image: ImageDetail | undefined = $state.raw();
  let comparing = $state(false);

  const nameOf = (label: number) => project.labelName(label);
  const conflict = $derived(image && conflictOf(refusal, image));
  const reason = $derived.by(() => {
    const others = desk.refusals.length - 1;
    const rest = others > 0 ? ` ${count(others)} more ${others > 1 ? 'wait' : 'waits'}.` : '';
    const last = conflict?.theirs.at(-1);
    if (!conflict || !last) return refusal.message + rest;
    const names = conflict.theirs.map((one) => (one.author_id === me.id ? 'you' : one.author));
    const who = listed([...new Set(names)]);
    return `You ${deedWords(act, nameOf)}, but ${who} had ${deedWords(last, nameOf)}.${rest}`;
  });

  async function look() {
    image = (await loadImage(project.name, refusal.image.id, refusal.session)).data ?? image;
  }
  async function compare() {
    if (!conflict) return;
    await look();
    comparing = true;
  }

  $effect(() => {
    if (clashed && !project.outage) void look();
  });
  useKeys('Everywhere', [{ keys: ['Shift+C'], does: 'Compare two decisions', run: compare }]);
</script>

<Alert title="A decision on {refusal.image.name} was not saved" {reason}>
  {#if conflict}
    <Button key="Shift+C" onclick={compare}>Compare</Button>
  {:else}
    {#if status !== 404 && refusal.image.id !== review.imageId}
      <Button onclick={() => review.open(refusal.image.id)}>Open the image</Button>
    {/if}
    {#if status === 403 && act.kind !== 'undo' && me.may('annotator')}
      <Button onclick={() => desk.settle(refusal, 'Sent again', [act])}>Send again</Button>
    {/if}
    <Button onclick={() => desk.settle(refusal)}>Dismiss</Button>
  {/if}
</Alert>
{#if comparing && image && conflict}
  <ConflictDialog {review} {refusal} {image} {conflict} onclose={() => (comparing = false)} />
{/if}
