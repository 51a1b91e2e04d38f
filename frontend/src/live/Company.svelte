<!-- @component Over the picture: who else has this image open, and what they have just done. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { ImageDetail } from '../api/client';
  import { deedWords, listed } from '../review/wording';
  import type { Project } from '../shell/project.svelte';
  import Initials from './Initials.svelte';

  const { image, project }: { image: ImageDetail; project: Project } = $props();
  const NAMED = 2;
  const NEWS_MS = 6000;
  const names = $derived(
    project.present
      .filter(({ user_id, image_id }) => user_id !== me.id && image_id === image.id)
      .map(({ name }) => name),
  );
  const who = $derived(
    listed(
      names.length > NAMED + 1
        ? [...names.slice(0, NAMED), `${names.length - NAMED} others`]
        : names,
    ),
  );

  let known: number | undefined;
  let timer: number | undefined;
  let news = $state('');
  $effect(() => {
    const since = known ?? image.revision;
    known = image.revision;
    const last = image.decisions.findLast((one) => one.id > since && one.author_id !== me.id);
    if (!last) return;
    news = `${last.author} ${deedWords(last, (label) => project.labelName(label))}`;
    clearTimeout(timer);
    timer = window.setTimeout(() => (news = ''), NEWS_MS);
  });
</script>

<div role="status" aria-label="Colleagues on this image">
  {#if names[0]}
    <p>
      <Initials name={names[0]} />
      <span class="clipped">{who} {names.length > 1 ? 'are' : 'is'} here too</span>
    </p>
  {/if}
  {#if news}<p class="news"><span class="clipped">{news}</span></p>{/if}
</div>

<style>
  div {
    position: absolute;
    z-index: 2;
    inset: 8px 8px auto;
    display: flex;
    flex-direction: column;
    align-items: end;
    gap: 4px;
    pointer-events: none;
  }
  p {
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: 100%;
    height: 28px;
    padding: 0 10px 0 3px;
    border-radius: 14px;
    font-size: var(--small);
    background: var(--raised);
    box-shadow: var(--shadow);
  }
  .news {
    padding-left: 10px;
  }
</style>
