<!-- @component The captions that hold a word, by image, each under the labels that it gives. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Thumbnail from '../images/Thumbnail.svelte';
  import LabelName from '../labels/LabelName.svelte';
  import { markWords } from '../review/captions';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import Icon from '../ui/Icon.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { rove } from '../ui/rove';
  import { tip } from '../ui/tooltip.svelte';
  import { count, counted } from '../ui/words';

  interface Props extends ViewProps {
    label: number;
    word: string;
    onmute: () => void;
  }

  const { project, address, label, word, onmute }: Props = $props();
  const PAGE = 10;
  let offset = $state(0);
  let section: HTMLElement;

  const read = new Read(
    untrack(() => project),
    () => ({ label, word, offset }),
    ({ label, word, offset }) =>
      api.GET('/api/projects/{project}/words/{label_id}/captions', {
        params: {
          path: { project: project.name, label_id: label },
          query: { word, offset, limit: PAGE },
        },
      }),
  );
  const marked = $derived(read.data?.forms.map((word) => ({ word, label_id: label })) ?? []);

  function turn(pages: number) {
    offset += pages * PAGE;
    section.scrollIntoView({ block: 'start' });
  }

  /** The panel shrinks when an image opens below it. */
  const reveal = (item: Element) => item.scrollIntoView({ block: 'nearest' });
</script>

<section aria-label="Captions with the word" bind:this={section}>
  <header>
    <h3 class="clipped" title={word}>“{word}”</h3>
    {#if me.may('reviewer')}
      <Button icon="absent" title="Mute it for this label (Shift+M)" onclick={onmute}>Mute</Button>
    {/if}
    <Button
      look="bare"
      icon="cross"
      title="Close the captions"
      aria-label="Close the captions"
      onclick={() => address.go({ word: undefined })}
    />
  </header>
  <Loaded {read} what="the captions">
    {#snippet children({ captions, images, phrases, items })}
      <p class="quiet">
        {images
          ? `${counted(captions, 'caption')} of ${counted(images, 'image')}, undetected first`
          : 'No caption holds it.'}
      </p>
      {#if phrases.length}
        <div class="phrases" role="group" aria-label="Phrases with the word">
          {#each phrases as { phrase, images, undetected, suspect } (phrase)}
            <button
              class={{ suspect }}
              onclick={() => address.go({ word: phrase })}
              {@attach tip(() => ({
                title: phrase,
                figures: [
                  ['Images given the label', count(images)],
                  ['Of those, not detected', count(undetected)],
                ],
                note: 'Click for its captions, or to mute only this phrase.',
              }))}
            >
              {#if suspect}<Icon name="unequal" size={12} />{/if}
              <span class="clipped">{phrase}</span><span class="figure">{count(images)}</span>
            </button>
          {/each}
        </div>
      {/if}
      <ul {@attach rove('button', { ArrowDown: 1, ArrowUp: -1 })}>
        {#each items as { card, captions } (card.id)}
          {const current = $derived(card.id === address.place.image)}
          <li {@attach current && reveal}>
            <button
              aria-current={current}
              onclick={() => address.go({ image: card.id, box: undefined })}
            >
              <span class="picture"><Thumbnail {card} labels={[label]} /></span>
              <span class="texts">
                {#each captions as { text, label_ids }, index (index)}
                  <span class="labels">
                    {#each label_ids as id (id)}
                      <span><LabelName {id} name={project.labelName(id)} /></span>
                    {:else}
                      <span class="quiet">no label</span>
                    {/each}
                    {#if !index && card.mismatches.some((one) => one.label_id === label)}
                      <small><Icon name="unequal" size={11} />mismatch</small>
                    {/if}
                  </span>
                  <span class="text" dir="auto">
                    {#each markWords(text, marked) as span, place (place)}
                      {#if span.label === undefined}{span.text}{:else}<mark>{span.text}</mark>{/if}
                    {/each}
                  </span>
                {/each}
              </span>
            </button>
          </li>
        {/each}
      </ul>
      {#if images > PAGE || offset}
        <footer>
          <span class="quiet figure">
            Images {count(offset + 1)}–{count(Math.min(offset + PAGE, images))} of {count(images)}
          </span>
          <Button
            icon="left"
            aria-label="Previous page"
            disabled={!offset}
            onclick={() => turn(-1)}
          />
          <Button
            icon="right"
            aria-label="Next page"
            disabled={offset + PAGE >= images}
            onclick={() => turn(1)}
          />
        </footer>
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 8px 16px 12px;
    border-top: 1px solid var(--line);
  }
  header,
  footer,
  small,
  .labels,
  .phrases,
  .phrases button {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  h3,
  footer span {
    flex: 1;
  }
  p,
  ul,
  footer,
  .phrases {
    font-size: var(--small);
  }
  .labels,
  .phrases {
    flex-wrap: wrap;
  }
  .phrases button {
    max-width: 100%;
    height: 24px;
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: 12px;
  }
  .phrases .figure {
    color: var(--quiet);
  }
  .suspect,
  small {
    color: var(--mismatch);
  }
  ul {
    margin: 0 -8px;
  }
  li button {
    display: grid;
    grid-template-columns: 64px minmax(0, 1fr);
    gap: 8px;
    width: 100%;
    padding: 8px;
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  li button:hover,
  .phrases button:hover {
    background: color-mix(in oklab, var(--wash) 60%, var(--panel));
  }
  li button[aria-current='true'] {
    background: var(--accent-wash);
  }
  .picture {
    height: 48px;
    border-radius: 4px;
    background: var(--stage);
  }
  .labels {
    font-size: 11px;
    line-height: 16px;
  }
  .labels > span {
    display: flex;
    min-width: 0;
    padding: 0 4px;
    border-radius: 4px;
    background: var(--wash);
  }
  small {
    gap: 2px;
    margin-left: auto;
    font-size: inherit;
  }
  .text {
    display: block;
    margin-top: 2px;
    line-height: 16px;
    overflow-wrap: anywhere;
  }
  .text:not(:last-child) {
    margin-bottom: 6px;
  }
  mark {
    border-radius: 2px;
    font-weight: 600;
    color: inherit;
    background: color-mix(in srgb, var(--accent) 22%, transparent);
  }
</style>
