<!-- @component A test image with true boxes solid and detections dashed, as large as its parent. -->
<script lang="ts">
  import type { Box } from '../editor/geometry';
  import Outline from '../editor/Outline.svelte';
  import { labelColour } from '../labels/colour';
  import { tip } from '../ui/tooltip.svelte';
  import { percent } from '../ui/words';
  import { regionAround } from './region';
  import type { ConfusedImage } from './types';

  interface Props {
    image: ConfusedImage;
    labelName: (id: number) => string;
    /** With it, only the boxes' surroundings are shown, in this shape where the image allows. */
    aspect?: number;
  }

  const { image, labelName, aspect }: Props = $props();
  const { width, height, pairs } = $derived(image);
  const boxes = $derived(
    pairs.flatMap((pair) => [pair.true_box, pair.found_box]).filter((box) => !!box) as Box[],
  );
  const region = $derived(
    aspect ? regionAround(boxes, width, height, aspect) : [0, 0, width, height],
  );
  const MOST_LISTED = 6;

  function tipOf() {
    const figures = image.pairs
      .slice(0, MOST_LISTED)
      .map((pair): [string, string] => [
        pair.true_label_id === null ? 'no true box' : labelName(pair.true_label_id),
        pair.found_label_id === null
          ? 'not detected'
          : `${labelName(pair.found_label_id)}, ${percent(pair.confidence ?? 0)}`,
      ]);
    const more = image.pairs.length - MOST_LISTED;
    return { title: image.name, figures, note: more > 0 ? `And ${more} more.` : undefined };
  }
</script>

<svg viewBox={region.join(' ')} role="img" aria-label={image.name} {@attach tip(tipOf)}>
  <image href={image.picture_url} {width} {height} preserveAspectRatio="none" />
  {#each [...image.nearby, ...pairs] as pair, index (index)}
    {#if pair.true_label_id !== null}
      <Outline
        box={pair.true_box as Box}
        stroke="solid"
        colour={labelColour(pair.true_label_id)}
        thickness={1.5}
      />
    {/if}
    {#if pair.found_label_id !== null}
      <Outline
        box={pair.found_box as Box}
        stroke="dashed"
        colour={labelColour(pair.found_label_id)}
        thickness={1.5}
      />
    {/if}
  {/each}
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    height: 100%;
    border-radius: 4px;
  }
</style>
