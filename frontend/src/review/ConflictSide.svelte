<!-- @component One side of a conflict: who did what, and the boxes that it leaves. -->
<script lang="ts">
  import type { ImageDetail, LabelledBox } from '../api/client';
  import { fit, toScreen } from '../editor/geometry';
  import Outline from '../editor/Outline.svelte';
  import Picture from '../editor/Picture.svelte';
  import Tags from '../editor/Tags.svelte';
  import { labelColour } from '../labels/colour';
  import type { Mark } from './marks';

  interface Props {
    title: string;
    who: string;
    did: string;
    image: ImageDetail;
    boxes: LabelledBox[];
    rejected: LabelledBox[];
    nameOf: (label: number) => string;
  }

  const { title, who, did, image, boxes, rejected, nameOf }: Props = $props();
  const frame = { width: 420, height: 320 };
  const view = $derived(fit(image, frame, 0));
  const tagOf = (label: number) =>
    boxes.some((box) => box.label_id === label) ? nameOf(label) : `not ${nameOf(label)}`;
  const marks: Mark[] = $derived(
    [...boxes, ...rejected].map(({ label_id, box }, index) => ({
      key: String(index),
      label_id,
      box: toScreen(box, view),
      stroke: index < boxes.length ? 'solid' : 'dashed',
      figures: '',
      description: index < boxes.length ? 'Decided' : 'Rejected',
      open: false,
      mismatch: false,
    })),
  );
</script>

<figure aria-label={title}>
  <div style:height="{frame.height}px">
    <Picture {image} place={toScreen([0, 0, image.width, image.height], view)} />
    <svg aria-hidden="true">
      {#each marks as { key, box, stroke, label_id } (key)}
        <Outline {box} {stroke} colour={labelColour(label_id)} thickness={3} />
      {/each}
    </svg>
    <Tags {marks} {frame} favoured={marks.map(({ key }) => key)} nameOf={tagOf} />
  </div>
  <figcaption><strong>{title}</strong><span>{who} {did}</span></figcaption>
</figure>

<style>
  figure {
    margin: 0;
  }
  div {
    position: relative;
    overflow: hidden;
    border-radius: var(--radius);
    background: var(--stage);
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  figcaption {
    display: flex;
    gap: 8px;
    margin-top: 8px;
  }
  span {
    overflow-wrap: anywhere;
  }
</style>
