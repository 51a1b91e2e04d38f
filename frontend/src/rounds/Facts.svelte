<!-- @component A round's other scores, counts, time and settings. -->
<script lang="ts">
  import { change, count, score, weight } from '../ui/words';
  import Card from './Card.svelte';
  import type { Detail } from './types';
  import { duration, scoreOrFew } from './verdict';

  type Row = [name: string, value: string | undefined];

  const { round }: { round: Detail } = $props();
  const { run, extractor } = $derived(round);
  const given = <T,>(value: T | null | undefined, write: (value: T) => string) =>
    value == null ? undefined : write(value);

  const scores: Row[] = $derived([
    ['mAP50', scoreOrFew(round.map50)],
    ['mAP75', scoreOrFew(round.map75)],
    ['mAP, IoU 0.5 to 0.95', scoreOrFew(round.map)],
    ['Validation mAP50 before', given(run.validation?.before, score)],
    ['Validation mAP50 after', given(run.validation?.after, score)],
    ['Label extractor’s F1', given(extractor, ({ f1 }) => scoreOrFew(f1))],
    [
      `F1’s change from round ${round.base}`,
      given(
        extractor?.f1,
        (f1) => given(extractor?.f1_before, (before) => change(f1 - before)) ?? '',
      ),
    ],
    ['F1 of matching names alone', given(extractor?.f1_name_matching, score)],
  ]);
  const counts: Row[] = $derived([
    [
      'Time',
      given(run.seconds, (seconds) => `${duration(seconds)} on ${run.device?.toUpperCase()}`),
    ],
    ['Training images', given(run.images?.train, count)],
    ['Validation images', given(run.images?.validation, count)],
    ['Test images', count(round.test_images)],
    ['Test boxes', count(round.test_boxes)],
    ['Decisions in all', count(round.decisions)],
    ['Silver boxes', given(run.silver_boxes, count)],
    ['Their mean weight', given(run.mean_weight, weight)],
    ['Propagated boxes', given(run.propagated_boxes, count)],
  ]);
  const settings: Row[] = $derived(
    round.settings.map(({ name, value, before }) => [
      name,
      before === null ? `${value}` : `${before} → ${value}`,
    ]),
  );
</script>

{#snippet list(rows: Row[])}
  <dl>
    {#each rows.filter(([, value]) => value) as [name, value] (name)}
      <div>
        <dt class="quiet">{name}</dt>
        <dd class="figure clipped" title={value}>{value}</dd>
      </div>
    {/each}
  </dl>
{/snippet}

<div class="facts">
  <Card
    title="Scores"
    note={extractor
      ? 'The extractor reads labels from captions. Its F1 is cross-validated over the gold images.'
      : undefined}
  >
    {@render list(scores)}
  </Card>
  <Card title="Counts">{@render list(counts)}</Card>
  <div class="settings"><Card title="Settings of this round">{@render list(settings)}</Card></div>
</div>

<style>
  .facts {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
  }
  .settings {
    grid-column: span 2;
  }
  .settings dl {
    columns: 260px;
    column-gap: 32px;
  }
  dl div {
    display: flex;
    justify-content: space-between;
    gap: 16px;
    padding: 2px 0;
    break-inside: avoid;
  }
  dt {
    flex: none;
  }
</style>
