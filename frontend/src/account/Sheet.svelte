<!-- @component A dialog with a title. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';

  interface Props {
    title: string;
    width?: number;
    onclose: () => void;
    children: Snippet;
  }

  const { title, width = 380, onclose, children }: Props = $props();
</script>

<Dialog label={title} {onclose}>
  <div class="sheet" style:width="{width}px">
    <h2>{title}</h2>
    {@render children()}
    <span><Button look="bare" icon="cross" aria-label="Close" onclick={onclose} /></span>
  </div>
</Dialog>

<style>
  .sheet {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding: 20px;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  h2 {
    padding-right: 32px;
    font-size: 15px;
  }
  span {
    position: absolute;
    top: 16px;
    right: 16px;
  }
</style>
