<!-- @component One round's labels, curves and errors, for the selected label or for all. -->
<script lang="ts">
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import LabelName from '../labels/LabelName.svelte';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Card from './Card.svelte';
  import ConfusedImages from './ConfusedImages.svelte';
  import Confusion from './Confusion.svelte';
  import ErrorKinds from './ErrorKinds.svelte';
  import LabelTable from './LabelTable.svelte';
  import { parseCell } from './matrix';
  import PrecisionRecall from './PrecisionRecall.svelte';
  import type { Detail } from './types';

  const { project, address, round }: ViewProps & { round: Detail } = $props();
  const label = $derived(round.labels.find(({ id }) => id === address.place.label));
  const cell = $derived(parseCell(address.place.view));
  // svelte-ignore state_referenced_locally
  const diagnosis = new Read(
    project,
    () => ({ number: round.number, label: label?.id, preparing: round.preparing }),
    ({ number, label }) =>
      api.GET('/api/projects/{project}/rounds/{number}/diagnosis', {
        params: { path: { project: project.name, number }, query: { label } },
      }),
  );
  /** The round also knows the labels that have been merged or removed since. */
  const names = $derived(new Map(round.labels.map(({ id, name }) => [id, name])));
  const labelName = (id: number) => names.get(id) ?? project.labelName(id);
  const onlabel = (label: number | undefined) => address.go({ label, view: undefined });

  useKeys('Scores by label', [
    { keys: ['↑', '↓', '←', '→'], does: 'Move in the table, the matrix or a chart' },
    {
      keys: ['Escape'],
      does: 'Close the images, or show all labels',
      run: () => (cell ? address.go({ view: undefined }) : onlabel(undefined)),
    },
  ]);
</script>

{#snippet aside()}
  {#if label}
    <LabelName id={label.id} name={label.name} />
    <Button
      look="bare"
      icon="cross"
      title="Show all labels (Escape)"
      aria-label="Show all labels"
      onclick={() => onlabel(undefined)}
    />
  {:else}
    <span class="quiet">All labels</span>
  {/if}
{/snippet}

{#snippet few()}
  <Notice title="Too few test boxes"><p>A label needs at least 3.</p></Notice>
{/snippet}

<div class="pair">
  <LabelTable {round} selected={label?.id} {onlabel} />
  {#if diagnosis.data && !diagnosis.failure}
    {const { precision, precision_before, errors } = $derived(diagnosis.data)}
    <div class="stack">
      <Card title="Precision and recall" {aside}>
        {#if precision}<PrecisionRecall
            {round}
            now={precision}
            before={precision_before}
          />{:else}{@render few()}{/if}
      </Card>
      <Card title="What the errors cost" {aside}>
        {#if errors.length}<ErrorKinds {round} {errors} />{:else}{@render few()}{/if}
      </Card>
    </div>
    <Card
      title="Confusions"
      {aside}
      note="Detections from confidence 0.5, paired with true boxes at IoU 0.5. Stronger colour means more boxes. {label
        ? ''
        : 'The most confused labels are listed; choose any label above for its own.'}"
    >
      <Confusion
        diagnosis={diagnosis.data}
        {labelName}
        opened={address.place.view}
        onopen={(view) => address.go({ view })}
      />
    </Card>
    <ConfusedImages {project} round={round.number} label={label?.id} {cell} {labelName} />
  {:else}
    <div class="stack">
      <Card title="Curves, errors and confusions">
        {#if diagnosis.failure?.final}
          <Notice title="Not available for this round"><p>{diagnosis.failure.message}</p></Notice>
        {:else}
          <Loaded read={diagnosis} what="the curves"><span></span></Loaded>
        {/if}
      </Card>
    </div>
  {/if}
</div>

<style>
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 6fr) minmax(0, 5fr);
    gap: 12px;
  }
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    min-height: 500px;
  }
</style>
