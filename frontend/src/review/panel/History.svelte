<!-- @component Who did what to the image and when, latest first. It is loaded when it is opened. -->
<script lang="ts" module>
  /** It stays open from image to image. */
  let open = $state(false);
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../../account/me.svelte';
  import { api, type ImageDetail } from '../../api/client';
  import { Read } from '../../api/read.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { counted } from '../../ui/words';
  import type { Review } from '../review.svelte';
  import { deedWords, listed } from '../wording';

  const { image, review }: { image: ImageDetail; review: Review } = $props();
  const { project, desk } = untrack(() => review);
  const read = new Read(
    {
      get version() {
        return project.footing;
      },
    },
    () => (open ? { image_id: image.id, revision: image.revision } : undefined),
    ({ image_id }) =>
      api.GET('/api/projects/{project}/images/{image_id}/history', {
        params: { path: { project: project.name, image_id } },
      }),
  );
  const nameOf = (label: number) => project.labelName(label);
  const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

  const lines = $derived.by(() => {
    const { imports = [], decisions = [] } = read.data ?? {};
    const imported = imports.map(({ file, captions, boxes, created_at }) => {
      const brought = [
        captions ? counted(captions, 'caption') : '',
        boxes === null ? '' : `${boxes} ${boxes === 1 ? 'box' : 'boxes'}`,
      ];
      return { who: file, did: `brought ${listed(brought.filter(Boolean))}`, at: created_at };
    });
    const decided = decisions.map((one) => {
      const target = decisions.find(({ id }) => id === one.undoes);
      const own = one.author_id === me.id;
      const stands = one.kind !== 'undo' && one.undone_by === null;
      return {
        who: one.author,
        did: target ? `undid “${deedWords(target, nameOf)}”` : deedWords(one, nameOf),
        at: one.created_at,
        undone: one.undone_by !== null,
        undoable: stands && me.may(own ? 'annotator' : 'reviewer') ? one.id : undefined,
      };
    });
    const all: (Pick<(typeof decided)[0], 'who' | 'did' | 'at'> & Partial<(typeof decided)[0]>)[] =
      [...imported, ...decided];
    return all.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).reverse();
  });
</script>

<details bind:open>
  <summary>
    <h2>History</h2>
    <Icon name={open ? 'down' : 'right'} size={14} />
  </summary>
  {#if read.failure}
    <p class="quiet">{read.failure.message}</p>
    <Button onclick={() => read.reload()}>Try again</Button>
  {:else if !read.data}
    <p class="quiet">Loading…</p>
  {:else}
    <ol aria-label="History">
      {#each lines as { who, did, at, undone, undoable }, index (lines.length - index)}
        <li>
          <p>
            <span class={{ undone, quiet: undone }}><b>{who}</b> {did}</span>
            <time class="quiet figure" datetime={at}>
              {WHEN.format(new Date(at))}{undone ? ' · undone' : ''}
            </time>
          </p>
          {#if undoable !== undefined}
            <Button
              look="bare"
              icon="undo"
              title="Undo this"
              aria-label="Undo: {who} {did}"
              onclick={() => desk.takeBack(image, undoable)}
            />
          {/if}
        </li>
      {:else}
        <li class="quiet">Nothing has been imported for it or decided on it.</li>
      {/each}
    </ol>
  {/if}
</details>

<style>
  details {
    padding: 12px 16px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  summary,
  li {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
  }
  summary {
    cursor: pointer;
  }
  li,
  details > p {
    margin: 8px -8px 0 0;
  }
  b {
    font-weight: 500;
  }
  time {
    display: block;
    font-size: var(--small);
    line-height: 16px;
  }
  .undone {
    text-decoration: line-through;
  }
</style>
