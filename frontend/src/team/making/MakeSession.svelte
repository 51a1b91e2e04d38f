<!-- @component The button with which an owner makes a session of the images in view. -->
<script lang="ts">
  import { me } from '../../account/me.svelte';
  import type { ViewProps } from '../../shell/view';
  import Button from '../../ui/Button.svelte';
  import type { Offer } from './offers';
  import SessionForm from './SessionForm.svelte';

  interface Props extends ViewProps {
    offer: () => Offer;
    /** What the images are, as in “Make a session of these results”. */
    of: string;
    /** `icon` is for a crowded bar. */
    look?: 'plain' | 'bare' | 'icon';
  }

  const { project, address, offer, of, look = 'bare' }: Props = $props();
  const title = $derived(`Make a session of ${of}`);
  let offered: Offer | undefined = $state.raw();
  const onclick = () => (offered = offer());
</script>

{#if me.may('owner')}
  {#if look === 'icon'}
    <Button look="bare" icon="people" {title} aria-label={title} aria-haspopup="dialog" {onclick} />
  {:else}
    <Button {look} icon="people" {title} aria-haspopup="dialog" {onclick}>Make a session</Button>
  {/if}
{/if}
{#if offered}
  <SessionForm {project} {address} offer={offered} onclose={() => (offered = undefined)} />
{/if}
