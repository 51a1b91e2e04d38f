<!-- @component "Tune for me", and the curves from which the last tuning chose. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import Button from '../ui/Button.svelte';
  import { counted } from '../ui/words';
  import Legend from './Legend.svelte';
  import { SETTINGS } from './settings';
  import TuningChart from './TuningChart.svelte';
  import type { Tuning } from './types';
  import { plain } from './verdict';

  interface Props {
    tuning: Tuning | null | undefined;
    /** Whether a job is queued or running. */
    busy: boolean;
    /** Why tuning could not be started or read. */
    refusal?: string;
    ontune: () => void;
  }

  const { tuning, busy, refusal, ontune }: Props = $props();
</script>

<section aria-label="Tuning">
  {#if me.may('owner')}
    <Button
      disabled={busy}
      title={busy ? 'Let the job finish or stop it first.' : undefined}
      onclick={ontune}
    >
      Tune for me
    </Button>
  {/if}
  {#if refusal}<p class="refusal" role="alert">{refusal}</p>{/if}
  {#if tuning}
    <p class="quiet">
      mAP50 on {counted(tuning.images, 'validation image')} at each value tried, after a short update
      of round {tuning.round}. A value replaces the one before only if it clearly wins.
    </p>
    {#each tuning.curves as curve (curve.setting)}
      {const name = $derived(
        SETTINGS.find(({ key }) => key === curve.setting)?.name ?? curve.setting,
      )}
      <div>
        <h3>
          {name}
          <span class="quiet figure">
            {curve.chosen === curve.before
              ? `stays ${plain(curve.chosen)}`
              : `${plain(curve.before)} → ${plain(curve.chosen)}`}
          </span>
        </h3>
        <TuningChart {name} {curve} />
      </div>
    {/each}
    <Legend
      samples={[
        { name: 'Chosen', shape: 'dot' },
        { name: 'Before', shape: 'ring', colour: 'var(--quiet)' },
        { name: 'Standard error', shape: 'whisker', colour: 'var(--quiet)' },
      ]}
    />
  {:else}
    <p class="quiet">
      Tries values of all three on the validation images, never the test images, and saves its
      choice above.
    </p>
  {/if}
</section>

<style>
  section {
    display: grid;
    gap: 8px;
    padding-top: 16px;
    border-top: 1px solid var(--line);
  }
  p,
  h3 {
    font-size: var(--small);
    line-height: 16px;
  }
  h3 {
    display: flex;
    justify-content: space-between;
    font-weight: 500;
  }
  .refusal {
    color: var(--warning);
  }
</style>
