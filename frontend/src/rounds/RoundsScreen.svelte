<!-- @component The Rounds screen, with its own main element. It is an item of a flex column. -->
<script lang="ts">
  import { api } from '../api/client';
  import { Read } from '../api/read.svelte';
  import type { ViewProps } from '../shell/view';
  import ToFirstRound from '../start/ToFirstRound.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Card from './Card.svelte';
  import Facts from './Facts.svelte';
  import HistoryChart from './HistoryChart.svelte';
  import Losses from './Losses.svelte';
  import NextUpdate from './NextUpdate.svelte';
  import RoundBar from './RoundBar.svelte';
  import RoundReport from './RoundReport.svelte';
  import type { Entry } from './types';
  import Verdict from './Verdict.svelte';

  const { project, address }: ViewProps = $props();
  const ASK_AGAIN_MS = 2000;
  const path = $derived({ project: project.name });
  // A job can end without a new current round: it was held back, or only tuned.
  const ended = $derived(project.summary.job?.finished_at ?? '');

  // svelte-ignore state_referenced_locally
  const history = new Read(
    project,
    () => ({ ended, preparing }),
    () => api.GET('/api/projects/{project}/history', { params: { path } }),
  );
  const shown = $derived(
    history.data?.find((entry) => entry.number === address.place.round) ??
      history.data?.find((entry) => entry.current),
  );
  // svelte-ignore state_referenced_locally
  const detail = new Read(
    project,
    () => shown?.number,
    (number) =>
      api.GET('/api/projects/{project}/rounds/{number}', { params: { path: { ...path, number } } }),
  );
  const preparing: boolean = $derived(detail.data?.preparing ?? false);

  $effect(() => {
    if (!preparing) return;
    const timer = setInterval(() => detail.reload(), ASK_AGAIN_MS);
    return () => clearInterval(timer);
  });

  /** The current round has no number in the address, so that the screen follows an update. */
  function onshow(round: number) {
    const current = history.data?.find((entry) => entry.current)?.number;
    address.go({ round: round === current ? undefined : round, view: undefined });
  }

  function onused(entries: Entry[]) {
    history.data = entries;
    address.amend({ round: undefined });
  }
</script>

<div class="screen">
  <main>
    <Loaded read={history} what="the rounds">
      {#snippet children(entries)}
        {#if shown}
          <div class="page">
            <RoundBar {project} {entries} {shown} {onshow} {onused} />
            <Loaded read={detail} what="the round">
              {#snippet children(round)}
                <Verdict {round} onlabel={(label) => address.go({ label, view: undefined })} />
                {#if round.run.notes?.length}
                  <Card title="Notes">
                    {#each round.run.notes as note, index (index)}<p class="note">{note}</p>{/each}
                  </Card>
                {/if}
                {#if entries.filter((entry) => entry.map50 !== null).length > 1}
                  <div class="charts">
                    <HistoryChart {entries} along="number" {shown} {onshow} />
                    <HistoryChart {entries} along="decisions" {shown} {onshow} />
                  </div>
                {/if}
                {#if round.map50 !== null}<RoundReport {project} {address} {round} />{/if}
                {#if round.losses.length}<Losses phases={round.losses} />{/if}
                <Facts {round} />
              {/snippet}
            </Loaded>
          </div>
        {:else}
          <Notice title="No round yet">
            <ToFirstRound {project} {address} then="Its scores will appear here." />
          </Notice>
        {/if}
      {/snippet}
    </Loaded>
  </main>
  <NextUpdate {project} {ended} />
</div>

<style>
  .screen {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    overflow-y: auto;
    background: var(--stage);
  }
  .page {
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    gap: 12px;
    width: 100%;
    max-width: 1480px;
    margin: 0 auto;
    padding: 12px 16px 24px;
  }
  .charts {
    display: grid;
    grid-template-columns: minmax(0, 6fr) minmax(0, 5fr);
    gap: 12px;
  }
  .note {
    overflow-wrap: anywhere;
  }
</style>
