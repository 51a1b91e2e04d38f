<script lang="ts">
  import type { ImageDetail } from '../api/client';
  import { type Box, sizeOf } from './geometry';

  const { image, place }: { image: ImageDetail; place: Box } = $props();
  let failed = $state(false);
</script>

<!-- The thumbnail is loaded already, and stands in until the picture is. -->
<div
  style:translate="{place[0]}px {place[1]}px"
  style:width="{sizeOf(place).width}px"
  style:height="{sizeOf(place).height}px"
  style:background-image={`url("${image.thumbnail_url}")`}
>
  {#if failed}
    <p role="alert">
      The picture could not be loaded. If its file was moved, put it back and reload this page.
    </p>
  {:else}
    <img
      src={image.picture_url}
      alt={image.captions[0] ?? image.name}
      draggable="false"
      onerror={() => (failed = true)}
    />
  {/if}
</div>

<style>
  div {
    position: absolute;
    display: grid;
    place-items: center;
    background: var(--line) 0 0 / 100% 100%;
    box-shadow: 0 0 0 1px var(--line);
  }
  img {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  p {
    max-width: 320px;
    padding: 12px 16px;
    border-radius: var(--radius);
    color: var(--warning);
    background: var(--warning-wash);
  }
</style>
