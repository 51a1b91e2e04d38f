<script lang="ts">
  import type { ProjectListing } from '../api/client';
  import type { Point } from '../editor/geometry';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import Picker from '../ui/Picker.svelte';
  import { counted } from '../ui/words';
  import { formatPlace } from './place';

  const { current, projects }: { current: string; projects: ProjectListing[] } = $props();
  let at: Point | undefined = $state();
  const options = $derived(
    projects.map(({ name, images }) => ({ name, note: counted(images, 'image') })),
  );

  // A page load, so that the browser warns of unsaved decisions.
  function open({ name }: { name: string }) {
    at = undefined;
    if (name !== current) location.assign(formatPlace({ project: name }));
  }
</script>

<span class="slash" aria-hidden="true"></span>
<Button
  look="bare"
  title="Project {current}"
  aria-haspopup="dialog"
  onclick={(event) => (at = below(event.currentTarget))}
>
  <span class="clipped">{current}</span><Icon name="down" size={14} />
</Button>
{#if at}
  <Picker label="Open a project" {options} {at} onpick={open} onclose={() => (at = undefined)} />
{/if}

<style>
  .slash {
    flex: none;
    width: 1px;
    height: 16px;
    margin: 0 -4px 0 8px;
    background: var(--edge);
    rotate: 18deg;
  }
  .clipped {
    max-width: 160px;
  }
</style>
