<!-- @component A change in points. One that is clear has an arrow and a colour. -->
<script lang="ts">
  import { change } from '../ui/words';
  import type { LabelResult } from './types';
  import { ARROWS, trendOf } from './verdict';

  const { of }: { of: Pick<LabelResult, 'change' | 'change_interval'> } = $props();
  const trend = $derived(trendOf(of));
</script>

{#if of.change !== null}
  <span class={['figure', trend]}>
    {#if ARROWS[trend]}<small role="img" aria-label="clearly {trend}">{ARROWS[trend]}</small>{/if}
    {change(of.change)}
  </span>
{/if}

<style>
  span {
    white-space: nowrap;
    color: var(--quiet);
  }
  small {
    font-size: 0.7em;
  }
  .better {
    color: var(--accent);
  }
  .worse {
    color: var(--warning);
  }
</style>
