<!-- @component The line over the picture that says what the editor is waiting for. -->
<script lang="ts">
  import type { Tools } from '../review/tools.svelte';

  const { tools, hidden, zoomed }: { tools: Tools; hidden: boolean; zoomed: boolean } = $props();
  const { waiting, problem, on } = $derived(tools.snap);
</script>

{#if waiting}
  <p role="status" class="late">{waiting.reason} <kbd>Escape</kbd> cancels</p>
{:else if problem}
  <p role="alert">{problem}</p>
{:else if tools.drawing}
  <p>
    {on ? 'Click the object, drag around it,' : 'Drag around the object,'}
    or press <kbd>Enter</kbd> for a box in the middle
  </p>
{:else if hidden}
  <p>Boxes are hidden. <kbd>H</kbd> shows them</p>
{:else if zoomed}
  <p><kbd>Shift</kbd> and drag to pan. <kbd>0</kbd> fits the image</p>
{/if}

<style>
  p {
    position: absolute;
    z-index: 2;
    inset: auto 12px 12px;
    width: fit-content;
    margin: auto;
    padding: 6px 12px;
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    pointer-events: none;
  }
  [role='alert'] {
    color: var(--warning);
    background: var(--warning-wash);
  }
  /* A quick snap shows no flash of text. */
  .late {
    animation: appear 100ms 200ms backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
