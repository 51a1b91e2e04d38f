<!-- @component The search field and its filters, in a 44 px flex row above the Overview's middle. -->
<script lang="ts">
  import { labelColour } from '../labels/colour';
  import { MISMATCH_KINDS } from '../review/marks';
  import type { Review } from '../review/review.svelte';
  import type { Place } from '../shell/place';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import { percent } from '../ui/words';
  import Chip from './Chip.svelte';
  import Field from './Field.svelte';
  import { exampleOf, filtered, questionOf, STATES } from './question';

  const { project, address, review }: ViewProps & { review: Review } = $props();
  const question = $derived(questionOf(address.place));
  const example = $derived(exampleOf({ image: review.imageId, box: review.selected?.key }));

  const labels = $derived(
    project.summary.labels
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ id, name }) => ({ value: id, name, colour: labelColour(id) })),
  );
  const confidences = $derived(
    [...new Set([0.5, 0.7, 0.8, 0.9, question.least ?? 0.5])].toSorted().map((value) => ({
      value,
      name: `A detection of ${percent(value)} or more`,
      short: `≥ ${percent(value)}`,
    })),
  );
  const kinds = Object.entries(MISMATCH_KINDS).map(([value, { words, short }]) => ({
    value,
    name: words,
    short,
  }));
  const states = Object.entries(STATES).map(([value, name]) => ({ value, name }));

  const filter = (change: Place) => address.go(filtered(address.place, change));

  function findSimilar() {
    if (!example) return false;
    address.go({ by: 'box', like: example, q: undefined });
  }

  useKeys('Search', [{ keys: ['S'], does: 'More like the selected box', run: findSimilar }]);
</script>

<Field {address} />
<div>
  <Chip
    name="Label"
    options={labels}
    value={question.label}
    onchange={(label) => filter({ label, node: undefined, word: undefined })}
  />
  {#if project.summary.round}
    <Chip
      name="Confidence"
      options={confidences}
      value={question.least}
      onchange={(least) => filter({ least })}
    />
    <Chip
      name="Mismatch"
      options={kinds}
      value={question.kind}
      onchange={(kind) => filter({ kind })}
    />
  {/if}
  <Chip
    name="State"
    options={states}
    value={question.state}
    onchange={(state) => filter({ state })}
  />
</div>
{#if address.place.image !== undefined && project.summary.round}
  <span title={example ? undefined : 'Click a box in the image first'}>
    <Button key="S" disabled={!example} onclick={findSimilar}>More like this box</Button>
  </span>
{/if}

<style>
  div {
    display: flex;
    gap: 4px;
    min-width: 0;
  }
  span {
    display: flex;
    flex: none;
    margin-left: auto;
  }
</style>
