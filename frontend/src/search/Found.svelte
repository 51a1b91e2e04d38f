<!-- @component The results of one search, with their count and their legend. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import Heading from '../overview/Heading.svelte';
  import { CONFIDENT } from '../review/acts';
  import { keyOf } from '../review/marks';
  import { type Review, THRESHOLD_STEP } from '../review/review.svelte';
  import { NO_SEARCH } from '../shell/place';
  import type { ViewProps } from '../shell/view';
  import MakeSession from '../team/making/MakeSession.svelte';
  import { searchOffer } from '../team/making/offers';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { count, counted } from '../ui/words';
  import Cell from './Cell.svelte';
  import Crop from './Crop.svelte';
  import type { Span } from './layout';
  import Legend from './Legend.svelte';
  import type { Hit, Question } from './question';
  import Wall from './Wall.svelte';

  const props: ViewProps & { review: Review; question: Question } = $props();
  const { project, address, review, question } = untrack(() => ({ ...props }));
  const { by, q, like, ...filters } = question;
  const isFiltered = Object.values(filters).some((value) => value !== undefined);
  const shape = like
    ? { narrowest: 112, ratio: 1, text: 24 }
    : { narrowest: 148, ratio: 0.75, text: 36 };
  const ORDERS = {
    captions: `with “${q}” in a caption`,
    description: `closest to “${q}” first`,
    box: 'most like this box',
  };
  const order = q || like ? ORDERS[by] : project.summary.round ? 'worst mismatches first' : '';

  let span: Span = $state.raw({ offset: 0, limit: 60 });
  const read = new Read(
    project,
    () => ({ ...question, ...span }),
    (query) =>
      api.GET('/api/projects/{project}/search', {
        params: { path: { project: project.name }, query },
      }),
  );
  const slider = $derived(address.place.confidence);
  const { total, coverage, example } = $derived({ ...read.data });

  function arrivalAt({ crop }: Hit) {
    let confidence = slider;
    // The editor must not hide the very detection that was picked.
    if (crop?.state === 'open' && crop.confidence < (confidence ?? CONFIDENT))
      confidence = +(Math.floor(crop.confidence / THRESHOLD_STEP) * THRESHOLD_STEP).toFixed(2);
    return { box: crop ? keyOf(crop) : undefined, confidence };
  }

  const open = (hit: Hit) => address.go({ image: hit.image.id, ...arrivalAt(hit) });

  $effect(() => {
    const hits = read.data?.items ?? [];
    const firsts = hits.filter(
      (hit) => hit === hits.find(({ image }) => image.id === hit.image.id),
    );
    return review.follow(firsts.map((hit) => ({ id: hit.image.id, arrival: arrivalAt(hit) })));
  });

  const isOpen = ({ image, crop }: Hit) =>
    image.id === address.place.image && (!crop || keyOf(crop) === address.place.box);

  function removeFilters() {
    address.go({ label: undefined, least: undefined, kind: undefined, state: undefined });
  }
</script>

<Heading>
  {#if example}<span class="example"><Crop picture={example} alt="The example box" /></span>{/if}
  <h2 class="figure" aria-live="polite">
    {total === undefined ? 'Search' : counted(total, like ? 'object' : 'image')}
  </h2>
  <span class="order quiet clipped" title={order}>{total ? order : ''}</span>
  {#if total}
    {const offer = () => searchOffer(question, by === 'description' ? undefined : total)}
    <MakeSession {project} {address} {offer} of="these results" look="icon" />
  {/if}
  <Button look="bare" icon="cross" onclick={() => address.go(NO_SEARCH)}>Close the search</Button>
</Heading>
{#if coverage && coverage.indexed < coverage.images}
  {const { indexed, images, problem } = $derived(coverage)}
  <p class="coverage" role="status">
    <progress aria-label="Indexed images" value={indexed} max={images}></progress>
    <span class="order clipped figure" title={problem ?? undefined}>
      {count(indexed)} of {count(images)} images are indexed. {problem ?? 'The rest will follow.'}
    </span>
    <Button look="bare" onclick={() => read.reload()}>Search again</Button>
  </p>
{/if}
<Loaded {read} what="the results">
  {#snippet children(page)}
    {#if page.total}
      <Wall {page} {shape} bind:span {isOpen} onopen={open}>
        {#snippet cell(hit)}<Cell {hit} {project} />{/snippet}
      </Wall>
      <Legend crops={!!like} />
    {:else}
      <Notice title="Nothing was found">
        {#if q && by === 'captions'}
          <p>
            {project.summary.captions
              ? `No caption${isFiltered ? ' of the filtered images' : ''} has all of “${q}”.`
              : 'This project has no captions.'}
          </p>
          <Button onclick={() => address.go({ by: 'description' })}>Search by description</Button>
        {:else}
          <p>{isFiltered ? 'Nothing passes these filters.' : 'There is nothing to compare.'}</p>
        {/if}
        {#if isFiltered}<Button onclick={removeFilters}>Remove the filters</Button>{/if}
      </Notice>
    {/if}
  {/snippet}
</Loaded>

<style>
  .example {
    flex: none;
    width: 28px;
    height: 28px;
    border-radius: 3px;
  }
  .order {
    flex: 1;
  }
  .coverage {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    padding: 2px 8px 2px 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
    color: var(--quiet);
  }
  progress {
    flex: none;
    width: 64px;
    height: 4px;
    overflow: hidden;
    border: 0;
    border-radius: 2px;
    background: var(--edge);
    appearance: none;
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--accent);
  }
  progress::-moz-progress-bar {
    background: var(--accent);
  }
</style>
