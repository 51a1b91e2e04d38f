<!-- @component Who else has the project open. Their list leads to where each of them is. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { Colleague } from '../api/client';
  import type { Point } from '../editor/geometry';
  import { SCREENS } from '../shell/place';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { count, counted } from '../ui/words';
  import Initials from './Initials.svelte';

  const { project, address }: ViewProps = $props();
  const SHOWN = 2;
  const others = $derived(project.present.filter(({ user_id }) => user_id !== me.id));
  const title = $derived(`${counted(others.length, 'colleague')} here`);
  let at: Point | undefined = $state.raw();

  const nameOf = (screen: string) =>
    screen === 'second' ? 'Second look' : screen.replace(/^./, (first) => first.toUpperCase());

  function show({ currentTarget }: { currentTarget: HTMLElement }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    at = { x: left, y: bottom + 4 };
  }

  function visit({ screen, image_id }: Colleague) {
    at = undefined;
    const elsewhere = { session: undefined, mode: undefined, box: undefined };
    if (image_id !== null) address.go({ ...elsewhere, screen: 'review', image: image_id });
    else address.go({ screen: SCREENS.find((one) => one === screen) });
  }
</script>

{#if others.length}
  <Button look="bare" {title} aria-label={title} onclick={show}>
    <span class="stack">
      {#each others.slice(0, SHOWN) as { user_id, name } (user_id)}<Initials {name} />{/each}
    </span>
    {#if others.length > SHOWN}<small class="quiet figure">
        +{count(others.length - SHOWN)}
      </small>{/if}
  </Button>
{/if}
{#if at}
  <Dialog label="Who is here" {at} onclose={() => (at = undefined)}>
    <ul>
      {#each others as colleague (colleague.user_id)}
        {const { name, screen, image_id } = $derived(colleague)}
        <li>
          <button onclick={() => visit(colleague)}>
            <Initials {name} />
            <span class="clipped" title={name}>{name}</span>
            <small class="quiet">{nameOf(screen)}{image_id === null ? '' : ', on an image'}</small>
          </button>
        </li>
      {:else}
        <li class="none quiet">Nobody else is here now.</li>
      {/each}
    </ul>
  </Dialog>
{/if}

<style>
  .stack {
    display: flex;
  }
  .stack > :global(span + span) {
    margin-left: -2px;
  }
  ul {
    width: 320px;
    max-height: 60vh;
    padding: 4px;
    overflow-y: auto;
  }
  li button {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: 32px;
    padding: 0 8px;
    border-radius: var(--radius);
  }
  li button:hover {
    background: var(--wash);
  }
  small {
    flex: none;
    margin-left: auto;
    font-size: var(--small);
  }
  .none {
    padding: 8px;
  }
</style>
