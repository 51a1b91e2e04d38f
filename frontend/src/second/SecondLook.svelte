<!-- @component The boxes and decisions that the rest of the project contradicts, worst first. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, type Flag } from '../api/client';
  import { Read } from '../api/read.svelte';
  import { KEYS } from '../review/keys';
  import { keyOf } from '../review/marks';
  import type { Review } from '../review/review.svelte';
  import type { ViewProps } from '../shell/view';
  import { useKeys } from '../ui/keys.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { Answers } from './answers.svelte';
  import Bar from './Bar.svelte';
  import FlagRow from './FlagRow.svelte';
  import { listed, type Standing, successor } from './flags';
  import Footer from './Footer.svelte';
  import NoFlags from './NoFlags.svelte';

  const PAGE = 20;
  const PRELOADED = 3;

  const { project, address, review, answers }: ViewProps & { review: Review; answers: Answers } =
    $props();
  const label = $derived(address.place.label);
  const dismissed = $derived(address.place.flags === 'dismissed');
  let offset = $derived((void [label, dismissed], 0));

  const read = new Read(
    untrack(() => project),
    () => ({ label, dismissed, offset, limit: PAGE }),
    (query) =>
      api.GET('/api/projects/{project}/second-look', {
        params: { path: { project: project.name }, query },
      }),
  );
  const total = $derived((dismissed ? read.data?.dismissed : read.data?.open) ?? 0);
  const flags = $derived.by(() => {
    const own = answers.changes.filter(({ flag }) =>
      [undefined, flag.crop.label_id].includes(label),
    );
    return read.stale ? [] : listed(read.data?.items ?? [], dismissed ? 'dismissed' : 'open', own);
  });
  const placeOf = ({ crop }: Flag) => ({ image: crop.image_id, box: keyOf(crop) });
  const selected = $derived(
    flags.find(
      ({ crop }) => crop.image_id === address.place.image && keyOf(crop) === address.place.box,
    ) ?? flags[0],
  );
  const selectedKey = $derived(selected?.key);
  const position = $derived(selected ? flags.indexOf(selected) : 0);

  let saving = false;
  $effect(() => {
    if (saving && !answers.unsaved) untrack(() => read.reload());
    saving = answers.unsaved > 0;
  });
  $effect(() => {
    const page = read.data;
    untrack(() => {
      if (page) answers.caughtUp();
      if (offset && page?.items.length === 0) offset -= PAGE;
    });
  });
  $effect(() => {
    for (const { crop } of flags.slice(position, position + PRELOADED))
      untrack(() => review.desk.images.has(crop.image_id) || review.desk.load(crop.image_id));
  });

  function select(flag?: Flag) {
    if (flag) address.amend(placeOf(flag));
  }

  function turn(by: number) {
    const next = offset + by * PAGE;
    if (next >= 0 && next < total) offset = next;
  }

  function step(by: number) {
    if (flags[position + by]) select(flags[position + by]);
    else if (!read.stale) turn(by);
  }

  async function answer(flag: Flag | undefined, standing: Standing) {
    const next = flag && successor(flags, flag);
    if (flag && (await answers.answer(flag, standing))) select(next);
  }

  const open = (flag?: Flag) => flag && address.go({ screen: 'review', ...placeOf(flag) });
  const undo = () => select(answers.undo());

  useKeys('Second look', [
    {
      keys: ['A'],
      needs: 'annotator',
      does: 'Apply the fix',
      run: () => !dismissed && answer(selected, 'fixed'),
    },
    {
      keys: ['C'],
      needs: 'reviewer',
      does: 'It is right, or flag it again',
      run: () => answer(selected, dismissed ? 'open' : 'dismissed'),
    },
    { keys: ['E'], does: 'Open in the editor', run: () => open(selected) },
    { keys: ['J', '↓'], does: 'Next flag', run: () => step(1) },
    { keys: ['K', '↑'], does: 'Previous flag', run: () => step(-1) },
    { ...KEYS.Decide.undo, needs: 'annotator', run: undo },
    { ...KEYS.Decide.redo, needs: 'annotator', run: () => answers.redo() },
    KEYS['Get around'].filter,
  ]);
</script>

<main>
  <Bar page={read.data} {address} {review} {answers} onundo={undo} />
  <Loaded {read} what="the flags">
    {#snippet children(page)}
      {#if flags.length}
        <ol aria-label="Flags">
          {#each flags as flag (flag.key)}
            {const current = $derived(flag.key === selectedKey)}
            <li
              aria-current={current}
              onpointerup={() => select(flag)}
              {@attach (row) => void (current && row.scrollIntoView({ block: 'nearest' }))}
            >
              <FlagRow
                {flag}
                {project}
                {dismissed}
                selected={current}
                onanswer={(standing) => answer(flag, standing)}
                onopen={() => open(flag)}
              />
            </li>
          {/each}
        </ol>
      {:else if read.stale || total > page.items.length}
        <Notice title="Loading the flags…" busy />
      {:else}
        <NoFlags {project} {address} {page} />
      {/if}
      <Footer {page} {offset} {total} onturn={turn} />
    {/snippet}
  </Loaded>
</main>

<style>
  main {
    --margin: max(16px, 50vw - 720px);
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  ol {
    display: grid;
    flex: 1;
    grid-template-columns: 100%;
    align-content: start;
    gap: 8px;
    padding: 12px var(--margin);
    overflow-y: auto;
    background: var(--stage);
  }
  li {
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--panel);
    scroll-margin: 48px;
  }
  li[aria-current='true'] {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
</style>
