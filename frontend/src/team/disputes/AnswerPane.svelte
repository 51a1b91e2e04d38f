<!-- @component One person's answer, with what it alone says in bold. -->
<script lang="ts">
  import type { Box } from '../../editor/geometry';
  import Outline from '../../editor/Outline.svelte';
  import Tags from '../../editor/Tags.svelte';
  import { labelColour } from '../../labels/colour';
  import { keyOf, type Mark, marksOf } from '../../review/marks';
  import type { Project } from '../../shell/project.svelte';
  import Button from '../../ui/Button.svelte';
  import { counted } from '../../ui/words';
  import type { Answer } from '../types';
  import { differences } from '../wording';

  interface Props {
    project: Project;
    answer: Answer;
    key?: string;
    ontake?: () => void;
  }

  const { project, answer, key, ontake }: Props = $props();
  const { image, name, contested } = $derived(answer);
  const nameOf = (label: number) => project.labelName(label);
  let width = $state(0);
  let height = $state(0);
  const scale = $derived(Math.min(width / image.width, height / image.height));
  const frame = $derived({ width: image.width * scale, height: image.height * scale });

  const own = $derived(contested.flatMap(({ kind, about }) => (about ? [{ kind, ...about }] : [])));
  const bold = $derived(own.map(keyOf));
  const marks: Mark[] = $derived.by(() => {
    const gone = own.filter(({ kind }) => kind === 'reject');
    const boxes = [
      ...image.boxes,
      ...gone.map((one) => ({ ...one, source: 'decided' as const, crowd: false })),
    ];
    const rejected = { stroke: 'dashed', figures: 'rejected', description: 'Rejected' } as const;
    return marksOf({ boxes, detections: [], mismatches: [] }, 1).map((mark, index) => ({
      ...mark,
      ...(index < image.boxes.length ? {} : rejected),
      box: mark.box.map((side) => side * scale) as Box,
    }));
  });
  const summary = $derived(
    [counted(answer.acts, 'decision'), !answer.finished && 'unfinished', image.gold && 'complete']
      .filter(Boolean)
      .join(' · '),
  );
</script>

<section aria-label="Answer of {name}">
  <header>
    <h3 class="clipped" title={name}>{name}</h3>
    <span class="quiet figure clipped" title={summary}>{summary}</span>
    {#if ontake}<Button {key} onclick={ontake}>Take this answer</Button>{/if}
  </header>
  <div class="room" bind:clientWidth={width} bind:clientHeight={height}>
    <div class="picture" style:width="{frame.width}px" style:height="{frame.height}px">
      <img src={image.picture_url} alt={image.name} />
      <svg aria-hidden="true">
        {#each marks as { key, box, stroke, label_id } (key)}
          <Outline
            {box}
            {stroke}
            colour={labelColour(label_id)}
            thickness={bold.includes(key) ? 3.5 : 1.5}
          />
        {/each}
      </svg>
      <Tags {marks} {frame} favoured={bold} {nameOf} />
    </div>
  </div>
  <ul aria-label="Only in this answer">
    {#each differences(answer, nameOf) as words (words)}
      <li>{words}</li>
    {:else}
      <li class="none quiet">Nothing that the others lack</li>
    {/each}
  </ul>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--panel);
  }
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: 44px;
    padding: 0 8px 0 12px;
  }
  header span {
    flex: 1;
    font-size: var(--small);
  }
  .room {
    position: relative;
    flex: 1;
    min-height: 0;
    background: var(--stage);
  }
  .picture {
    position: absolute;
    inset: 0;
    margin: auto;
  }
  img,
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  ul {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-content: start;
    gap: 4px;
    min-height: 60px;
    padding: 8px 12px;
    font-size: var(--small);
  }
  li:not(.none) {
    padding: 0 6px;
    border-radius: 4px;
    font-weight: 500;
    color: var(--warning);
    background: var(--warning-wash);
  }
</style>
