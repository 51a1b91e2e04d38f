<!-- @component A bar of progress. The words beside it give its numbers. -->
<script lang="ts">
  import { count } from '../ui/words';

  interface Props {
    total: number;
    done: number;
    disputed?: number;
    partial?: number;
    partly?: string;
  }

  const { total, done, disputed = 0, partial = 0, partly = 'Partly answered' }: Props = $props();
  const names: Record<string, string> = $derived({
    done: 'Done',
    disputed: 'To settle',
    partial: partly,
  });
</script>

<div aria-hidden="true">
  {#each Object.entries({ done, disputed, partial }) as [kind, size] (kind)}
    <i
      class={kind}
      title="{names[kind]}: {count(size)}"
      style:width="{(100 * size) / (total || 1)}%"
    ></i>
  {/each}
</div>

<style>
  div {
    display: flex;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
  }
  i {
    background: var(--accent-fill);
    transition: width var(--move);
  }
  .disputed {
    background: var(--warning-fill);
  }
  .partial {
    opacity: 0.35;
  }
</style>
