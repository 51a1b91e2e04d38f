<!-- @component One image's answers side by side. The reviewer takes one, or none, and goes on. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { api, attempt } from '../../api/client';
  import { Read } from '../../api/read.svelte';
  import type { ViewProps } from '../../shell/view';
  import Button from '../../ui/Button.svelte';
  import { useKeys } from '../../ui/keys.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { count, counted } from '../../ui/words';
  import { formatDispute, parseDispute, toEditor } from '../places';
  import type { Answer, DisputeListing } from '../types';
  import { goalOf, REASONS } from '../wording';
  import AnswerPane from './AnswerPane.svelte';

  const props: ViewProps & { waiting?: { total: number; items: DisputeListing[] } } = $props();
  const { project, address } = untrack(() => ({ ...props }));
  const ROUTE = '/api/projects/{project}/sessions/{session_id}/disputes/{image_id}';
  const LETTERS = ['A', 'B', 'C', 'D'];
  /** The address once nothing is left. */
  const END = 'none';
  const key = $derived(address.place.dispute ?? END);
  const place = $derived(parseDispute(key));
  const path = $derived(place && { project: project.name, ...place });
  const read = new Read(
    { version: '' },
    () => path,
    (path) => api.GET(ROUTE, { params: { path } }),
  );
  const dispute = $derived(read.stale ? undefined : read.data);
  const settled = new SvelteSet<string>();
  const listed = $derived(props.waiting?.items.map(formatDispute) ?? []);
  const others = $derived(listed.filter((one) => !settled.has(one)));
  const left = $derived((props.waiting?.total ?? 0) - (listed.length - others.length));
  let last: { words: string; imageId?: number } | undefined = $state.raw();
  let sending = false;

  async function settle(answer?: Answer) {
    if (!path || !dispute || dispute.settled_by || sending) return;
    const [own, imageId, name] = [key, path.image_id, dispute.answers[0]?.image.name];
    const body = { take: answer?.user_id ?? null, version: dispute.version };
    sending = true;
    const { data, error } = await attempt(api.POST(ROUTE, { params: { path }, body }));
    sending = false;
    if (error) {
      last = { words: `Not settled. ${error.message}` };
      return read.reload();
    }
    const took = `Took ${answer ? `the answer of ${answer.name}` : 'no answer'} on ${name}.`;
    const clashed = `${counted(data.left_out, 'decision')} clashed with later edits, and stayed out.`;
    last = { words: data.left_out ? `${took} ${clashed}` : took, imageId };
    const next = others[others.indexOf(own) + 1] ?? others.find((one) => one !== own);
    settled.add(own);
    project.touch();
    if (key === own) address.go({ dispute: next ?? END });
  }

  function step(by: number) {
    const next = others[others.indexOf(key) + by];
    if (next) address.go({ dispute: next });
  }

  const back = () => address.go({ dispute: undefined });
  const editable = $derived(dispute?.settled_by ? place?.image_id : last?.imageId);
  const edit = () => editable !== undefined && address.go(toEditor(editable));

  function take({ key, repeat }: KeyboardEvent) {
    const answer = dispute?.answers[LETTERS.indexOf(key.toUpperCase())];
    if (answer && !repeat) void settle(answer);
  }

  useKeys('Disagreements', [
    { keys: LETTERS, does: 'Take that answer', run: take },
    { keys: ['N'], does: 'Take none', run: ({ repeat }) => void (repeat || settle()) },
    { keys: ['E'], does: 'Edit the image that you settled', run: edit },
    { keys: ['J', '→'], does: 'Next disagreement', run: () => step(1) },
    { keys: ['K', '←'], does: 'Previous disagreement', run: () => step(-1) },
    { keys: ['Escape'], does: 'Back to the team', run: back },
  ]);
</script>

<main>
  <header>
    <Button look="bare" icon="left" onclick={back}>Team</Button>
    {#if dispute}
      {const name = $derived(dispute.answers[0]?.image.name)}
      {const goal = $derived(goalOf(dispute.session, (label) => project.labelName(label)))}
      {const about = $derived(
        `${dispute.session.name} · ${goal} · ${REASONS[dispute.reason].words}`,
      )}
      <h2 class="clipped" title={name}>{name}</h2>
      <p class="quiet clipped" title={about}>{about}</p>
      <span class="quiet figure">{count(left)} to settle</span>
      {#if dispute.settled_by}
        <strong>{dispute.settled_by} took {dispute.taken_from ?? 'nobody'}’s answer</strong>
      {:else}
        <Button key="N" onclick={() => settle()}>Take none</Button>
      {/if}
    {/if}
  </header>
  {#if place}
    <Loaded
      read={{ data: dispute, failure: read.failure, reload: () => read.reload() }}
      what="the answers"
    >
      {#snippet children({ answers, settled_by })}
        <div class={['answers', { many: answers.length > 3 }]}>
          {#each answers as answer, index (answer.user_id)}
            <AnswerPane
              {project}
              {answer}
              key={LETTERS[index]}
              ontake={settled_by ? undefined : () => settle(answer)}
            />
          {:else}
            <Notice title="All work on this image has been taken back" />
          {/each}
        </div>
      {/snippet}
    </Loaded>
  {:else if others.length}
    <Notice title="More disagreements wait">
      <Button onclick={() => step(1)}>Open the next</Button>
    </Notice>
  {:else}
    <Notice title="Nothing is left to settle">
      <Button onclick={back}>Back to the team</Button>
    </Notice>
  {/if}
  <footer>
    <span class="clipped" title={last?.words} role="status" aria-label="Last action">
      {last?.words}
    </span>
    {#if editable !== undefined}
      <Button look="bare" icon="pencil" key="E" onclick={edit}>
        {dispute?.settled_by ? 'Edit this image' : 'Edit that image'}
      </Button>
    {/if}
    {#if place}<p class="quiet">Bold: only in this answer. Dashed: rejected in it.</p>{/if}
  </footer>
</main>

<style>
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    background: var(--stage);
  }
  header,
  footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    height: 44px;
    padding: 0 12px 0 8px;
    white-space: nowrap;
    background: var(--panel);
  }
  header {
    border-bottom: 1px solid var(--line);
  }
  footer {
    height: 41px;
    padding-left: 16px;
    border-top: 1px solid var(--line);
  }
  header p {
    flex: 1;
  }
  footer p {
    margin-left: auto;
    font-size: var(--small);
  }
  .answers {
    display: grid;
    flex: 1;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    grid-template-rows: minmax(0, 1fr);
    gap: 12px;
    min-height: 0;
    padding: 12px;
  }
  .many {
    grid-template-rows: repeat(2, minmax(0, 1fr));
  }
</style>
