<!-- @component Labels that a person said are present or absent, without boxing them. -->
<script lang="ts">
  import { me } from '../../account/me.svelte';
  import type { ImageDetail } from '../../api/client';
  import LabelName from '../../labels/LabelName.svelte';
  import type { Project } from '../../shell/project.svelte';
  import Button from '../../ui/Button.svelte';
  import type { Tools } from '../tools.svelte';

  const { image, project, tools }: { image: ImageDetail; project: Project; tools: Tools } =
    $props();
  const absent = $derived(image.absent.filter((label) => !image.complete.includes(label)));
</script>

{#each [...tools.unboxed, ...absent] as id (id)}
  <p>
    <LabelName {id} name={project.labelName(id)} />
    <span class="quiet">is {absent.includes(id) ? 'absent' : 'present'}</span>
  </p>
{/each}
{#if me.may('annotator')}
  <div>
    <Button onclick={() => tools.say('present')}>A label is present…</Button>
    <Button onclick={() => tools.say('absent')}>A label is absent…</Button>
  </div>
{:else}
  {#if !tools.unboxed.length && !absent.length}<p class="quiet">Nothing was said.</p>{/if}
{/if}

<style>
  p,
  div {
    display: flex;
    gap: 4px;
  }
  span {
    flex: none;
  }
  div {
    flex-wrap: wrap;
    font-size: var(--small);
  }
</style>
