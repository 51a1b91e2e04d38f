<!-- @component The part of an image around a box, as large as fits its parent. -->
<script lang="ts">
  import Outline from '../editor/Outline.svelte';
  import type { Stroke } from '../review/marks';
  import type { Page } from './question';

  interface Props {
    picture: NonNullable<Page['example']>;
    alt: string;
    /** Without it, the box is not drawn. */
    line?: { stroke: Stroke; colour: string; thickness?: number };
  }

  const { picture, alt, line }: Props = $props();
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = $derived(picture.window);
</script>

<span>
  <img src={picture.url} {alt} decoding="async" draggable="false" />
  {#if line}
    <svg viewBox="{x0} {y0} {x1 - x0} {y1 - y0}" aria-hidden="true">
      <Outline box={picture.box} thickness={1.5} {...line} />
    </svg>
  {/if}
</span>

<style>
  span {
    display: grid;
    grid-template: 100% / 100%;
    height: 100%;
    overflow: hidden;
    border-radius: inherit;
  }
  span > * {
    grid-area: 1 / 1;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
</style>
