<script lang="ts">
  import Icon from '../ui/Icon.svelte';

  const { current }: { current: number } = $props();
</script>

<ol aria-label="Steps to a first detector">
  {#each ['Name labels', 'Box images', 'Update'] as step, index (step)}
    <li aria-current={index === current ? 'step' : undefined}>
      <span class="figure">
        {#if index < current}<Icon name="check" size={12} />{:else}{index + 1}{/if}
      </span>
      {step}
    </li>
  {/each}
</ol>

<style>
  ol,
  li {
    display: flex;
    flex: none;
    align-items: center;
    gap: 16px;
  }
  li {
    gap: 6px;
    font-size: var(--small);
    color: var(--quiet);
  }
  span {
    display: grid;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 50%;
    font-size: 11px;
    line-height: 1;
    background: var(--wash);
  }
  [aria-current] {
    font-weight: 600;
    color: var(--text);
  }
  [aria-current] span {
    color: white;
    background: var(--accent-fill);
  }
</style>
