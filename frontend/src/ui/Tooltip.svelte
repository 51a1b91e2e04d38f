<!-- @component Draws `tooltip`. The workspace mounts it once. -->
<script lang="ts">
  import { clamp } from '../editor/geometry';
  import { tooltip } from './tooltip.svelte';

  const GAP = 6;

  function place(element: HTMLElement) {
    if (!tooltip.shown) return;
    const { left, top, bottom } = tooltip.shown.around;
    element.showPopover();
    const { offsetWidth: width, offsetHeight: height } = element;
    const x = clamp(left, GAP, innerWidth - width - GAP);
    const y = bottom + height + 2 * GAP > innerHeight ? top - GAP - height : bottom + GAP;
    element.style.translate = `${Math.round(x)}px ${Math.round(Math.max(y, GAP))}px`;
  }
</script>

<svelte:window
  onpointerdowncapture={() => tooltip.hide()}
  onwheelcapture={() => tooltip.hide()}
  onkeydowncapture={({ key }) => key === 'Escape' && tooltip.hide()}
/>

{#if tooltip.shown}
  {const { title, figures, note } = $derived(tooltip.shown.tip)}
  <div role="tooltip" popover="manual" {@attach place}>
    <strong dir="auto">{title}</strong>
    {#if figures?.length}
      <dl>
        {#each figures as [name, value], index (index)}
          <dt class="quiet">{name}</dt>
          <dd class="figure">{value}</dd>
        {/each}
      </dl>
    {/if}
    {#if note}<p class="quiet" dir="auto">{note}</p>{/if}
  </div>
{/if}

<style>
  div {
    inset: 0 auto auto 0;
    max-width: 320px;
    padding: 8px 10px;
    border: 0;
    border-radius: var(--radius);
    font-size: var(--small);
    line-height: 18px;
    color: var(--text);
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
    pointer-events: none;
    will-change: translate;
  }
  dl {
    display: grid;
    grid-template-columns: auto auto;
    gap: 0 16px;
    margin-top: 4px;
  }
  dd {
    text-align: right;
  }
  p {
    margin-top: 4px;
  }
</style>
