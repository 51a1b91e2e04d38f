<!-- @component Why a session has no image for this person, and what they can do. -->
<script lang="ts">
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { count, counted } from '../../ui/words';
  import { toTeam } from '../places';
  import type { Shift } from './shift.svelte';

  const { shift }: { shift: Shift } = $props();
  const { batch, refusal, held } = $derived(shift);
  const { failure } = $derived(shift.outbox);
  const others = $derived((batch?.open ?? 0) - (batch?.skipped ?? 0));
  const leave = () => shift.review.address.go(toTeam(batch?.session.id));
</script>

{#if refusal || failure}
  <Notice title="No images could be dealt">
    <p>{(refusal ?? failure)?.message}</p>
    {#if failure}<Button onclick={() => shift.outbox.retryNow()}>Try again</Button>{/if}
    <Button onclick={leave}>Go to Team</Button>
  </Notice>
{:else if held[0]}
  {const { id } = $derived(held[0].image)}
  <Notice title="{counted(held.length, 'image')} left in your batch">
    <Button onclick={() => shift.open(id)}>Open the next image</Button>
  </Notice>
{:else if !batch || (shift.dealing && !shift.idle)}
  <Notice title="Dealing your images…" busy />
{:else if batch.session.closed_at}
  <Notice title="This session is closed">
    <p>All your work in it is kept.</p>
    <Button onclick={leave}>Go to Team</Button>
  </Notice>
{:else}
  <Notice title={batch.open ? 'Nothing is left for you now' : 'Every image is answered'}>
    <p>
      You finished {counted(batch.finished, 'image')}.
      {#if others > 0}
        Colleagues still have to answer {count(others)}.
      {/if}
    </p>
    {#if batch.skipped}
      <Button onclick={() => shift.deal(true)}>
        Take the {counted(batch.skipped, 'image')} that you skipped
      </Button>
    {/if}
    {#if others > 0}<Button onclick={() => shift.deal()}>Look again</Button>{/if}
    <Button onclick={leave}>Go to Team</Button>
  </Notice>
{/if}
