<script lang="ts" module>
  export interface Sample {
    name: string;
    shape: 'line' | 'dashes' | 'dot' | 'ring' | 'whisker' | 'block' | 'tick';
    colour?: string;
  }
</script>

<script lang="ts">
  const { samples }: { samples: (Sample | false)[] } = $props();
  const PATHS = {
    line: 'M0 6h14',
    dashes: 'M0 6h5M9 6h5',
    whisker: 'M7 0v12',
    tick: 'M7 1v10',
    block: 'M3 2h8v8H3z',
    dot: 'M4 6a3 3 0 106 0 3 3 0 10-6 0',
    ring: 'M4 6a3 3 0 106 0 3 3 0 10-6 0',
  };
</script>

<ul class="quiet" aria-label="Legend">
  {#each samples.filter((sample) => !!sample) as { name, shape, colour = 'var(--accent)' } (name)}
    <li>
      <svg width="14" height="12" aria-hidden="true">
        <path class={shape} d={PATHS[shape]} style:color={colour} />
      </svg>
      {name}
    </li>
  {/each}
</ul>

<style>
  ul,
  li {
    display: flex;
    align-items: center;
    gap: 4px;
    font-size: var(--small);
    white-space: nowrap;
  }
  ul {
    flex-wrap: wrap;
    gap: 0 12px;
  }
  path {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
  }
  .dot,
  .block {
    fill: currentColor;
  }
  .block {
    stroke: none;
  }
  .whisker {
    stroke-width: 4;
    opacity: 0.3;
  }
</style>
