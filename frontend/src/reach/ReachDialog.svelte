<!-- @component What some decisions, a label's or all reach, as crops that can be vetoed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import type { Point } from '../editor/geometry';
  import { labelColour } from '../labels/colour';
  import StrokeSample from '../review/StrokeSample.svelte';
  import type { ViewProps } from '../shell/view';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Picker from '../ui/Picker.svelte';
  import { count, counted } from '../ui/words';
  import { readReach } from './read';
  import { formatScope, type Scope } from './scope';
  import Spread from './Spread.svelte';
  import type { Vetoes } from './vetoes.svelte';

  const props: ViewProps & { scope: Scope; vetoes: Vetoes; saving: boolean } = $props();
  const { project, address, scope, vetoes } = untrack(() => ({ ...props }));
  const PAGE = 80;
  let offset = $state(0);
  let picking: Point | undefined = $state();

  // Every decision that is saved would start the reading again.
  const read = readReach(project, () =>
    props.saving ? undefined : { ...scope, offset, limit: PAGE },
  );
  const { total = 0, vetoed = 0 } = $derived({ ...read.data });
  const { pending, failure } = $derived(vetoes.outbox);
  const scopeName = scope.decision
    ? counted(scope.decision.length, 'decision')
    : scope.label === undefined
      ? 'All decisions'
      : project.labelName(scope.label);
  const options: { name: string; label?: number }[] = [
    { name: 'All decisions' },
    ...project.summary.labels
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ id, name }) => ({ label: id, name, colour: labelColour(id) })),
  ];

  $effect(() => {
    if (read.data) untrack(() => vetoes.caughtUp());
  });

  function onpick({ label }: Scope) {
    picking = undefined;
    address.amend({ reach: formatScope({ label }) });
  }
  const onclose = () => address.amend({ reach: undefined });
</script>

{#snippet turn(icon: 'left' | 'right', name: string, to: number)}
  <Button
    look="bare"
    {icon}
    aria-label={name}
    title={name}
    disabled={to < 0 || to >= total}
    onclick={() => (offset = to)}
  />
{/snippet}

<Dialog label="What decisions reach" {onclose}>
  <div class="frame">
    <header>
      <h2>What decisions reach</h2>
      <p class="quiet">
        The next update learns these too. {me.may('reviewer') ? 'Click one to veto it.' : ''}
      </p>
      <Button
        icon="filter"
        aria-haspopup="dialog"
        title="Choose whose reach is shown"
        onclick={(event) => (picking = below(event.currentTarget))}
      >
        <span class="clipped">{scopeName}</span>
      </Button>
      <Button look="bare" icon="cross" aria-label="Close" onclick={onclose} />
    </header>
    {#if failure}
      <p role="alert">
        {counted(pending.length, 'change')} not saved yet. {failure.message} It tries again by itself.
      </p>
    {/if}
    {#key offset}
      <div class="spreads">
        <Loaded {read} what="the reached boxes">
          {#snippet children({ items, stopped })}
            {#each Map.groupBy(items, (box) => box.decision_id) as [decision, boxes] (decision)}
              {const wasStopped = $derived(stopped.includes(decision))}
              <Spread {decision} {boxes} {wasStopped} {project} {vetoes} />
            {:else}
              <Notice title="No other box is reached">
                <p>A decision spreads only to unanswered detections that look very like its box.</p>
              </Notice>
            {/each}
          {/snippet}
        </Loaded>
      </div>
    {/key}
    <footer class="quiet">
      <span><StrokeSample stroke="dotted" />Taught as right</span>
      <span><StrokeSample stroke="dashed" />Taught as wrong</span>
      <p>Hop: steps from the decided box. w: its weight in training.</p>
      {#if total}
        <span class="figure" role="status">{count(total)} reached, {count(vetoed)} vetoed</span>
      {/if}
      {#if total > PAGE}
        <span class="figure">
          {@render turn('left', 'Previous boxes', offset - PAGE)}
          {count(offset + 1)}–{count(Math.min(offset + PAGE, total))}
          {@render turn('right', 'Next boxes', offset + PAGE)}
        </span>
      {/if}
    </footer>
  </div>
</Dialog>
{#if picking}
  <Picker label="Reach of" {options} at={picking} {onpick} onclose={() => (picking = undefined)} />
{/if}

<style>
  .frame {
    display: flex;
    flex-direction: column;
    width: min(1480px, 100vw - 160px);
    height: min(920px, 100dvh - 96px);
  }
  header,
  footer,
  footer span {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    white-space: nowrap;
  }
  header {
    gap: 8px;
    padding: 12px 12px 12px 20px;
  }
  header span {
    max-width: 200px;
  }
  h2 {
    font-size: 15px;
  }
  .quiet p,
  p.quiet {
    flex: 1;
  }
  .spreads {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-content: start;
    gap: 8px;
    padding: 16px 20px;
    overflow-y: auto;
    border-block: 1px solid var(--line);
  }
  .spreads:has(> :global(.notice)) {
    align-content: stretch;
  }
  [role='alert'] {
    padding: 8px 20px;
    color: var(--warning);
    background: var(--warning-wash);
  }
  footer {
    gap: 16px;
    height: 40px;
    padding: 0 20px;
    font-size: var(--small);
  }
</style>
