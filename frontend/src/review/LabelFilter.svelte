<script lang="ts">
  import type { Point } from '../editor/geometry';
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Picker from '../ui/Picker.svelte';
  import { commandOf } from './keys';
  import type { Review } from './review.svelte';

  const { review, anyName = 'All labels' }: { review: Review; anyName?: string } = $props();
  const { project, label } = $derived(review);
  let anchor: HTMLElement;
  let at: Point | undefined = $state();

  const options: { id?: number; name: string }[] = $derived([
    { name: anyName },
    ...project.summary.labels
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ id, name }) => ({ id, name, colour: labelColour(id) })),
  ]);

  function onkeydown(event: KeyboardEvent) {
    if (commandOf(event) !== 'filter') return;
    event.preventDefault();
    at = below(anchor);
  }

  function onpick({ id }: { id?: number }) {
    at = undefined;
    review.filter(id);
  }
</script>

<svelte:window {onkeydown} />

<div bind:this={anchor}>
  <Button
    icon="filter"
    title="Filter by label (F)"
    aria-haspopup="dialog"
    onclick={() => (at = below(anchor))}
  >
    {#if label === undefined}
      {anyName}
    {:else}
      <LabelName id={label} name={project.labelName(label)} />
    {/if}
  </Button>
</div>
{#if at}
  <Picker label="Filter by label" {options} {at} {onpick} onclose={() => (at = undefined)} />
{/if}

<style>
  div {
    display: flex;
    justify-self: end;
    max-width: 100%;
  }
</style>
