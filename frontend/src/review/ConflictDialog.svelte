<!-- @component A refused decision beside the colleague's, and the ways to settle it. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { ImageDetail } from '../api/client';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import type { Act } from './acts';
  import type { Conflict } from './conflict';
  import ConflictSide from './ConflictSide.svelte';
  import type { Refusal } from './letters';
  import type { Review } from './review.svelte';
  import { deedWords, listed } from './wording';

  interface Props {
    review: Review;
    refusal: Refusal;
    image: ImageDetail;
    conflict: Conflict;
    onclose: () => void;
  }

  const { review, refusal, image, conflict, onclose }: Props = $props();
  const { act } = $derived(refusal);
  const { theirs, boxes, useMine, keepBoth } = $derived(conflict);
  const nameOf = (label: number) => review.project.labelName(label);
  const names = $derived([
    ...new Set(theirs.map((one) => (one.author_id === me.id ? 'You, elsewhere' : one.author))),
  ]);
  const rejected = $derived(theirs.flatMap((one) => (one.before && !one.after ? one.before : [])));

  function settle(title?: string, acts?: Act[]) {
    const [settled, seen] = [refusal, image];
    onclose();
    review.desk.settle(settled, title, acts, seen);
  }
  const choices = {
    t: () => settle(),
    m: () => settle('Used mine', useMine),
    b: () => keepBoth && settle('Kept both', keepBoth),
  };

  function onkeydown(event: KeyboardEvent) {
    const key = event.key.toLowerCase();
    if (!(key in choices) || event.ctrlKey || event.metaKey || event.repeat) return;
    event.preventDefault();
    choices[key as keyof typeof choices]();
  }
</script>

<svelte:window onkeydowncapture={onkeydown} />

<Dialog label="Two decisions on {image.name}" {onclose}>
  <section>
    <h2 class="clipped" title={image.name}>Two decisions on {image.name}</h2>
    <p class="quiet">
      Theirs was saved first. Whichever you choose, it stays in the image’s history.
    </p>
    <div class="sides">
      <ConflictSide
        title="Theirs"
        who={listed(names)}
        did={listed(theirs.map((one) => deedWords(one, nameOf)))}
        {image}
        {boxes}
        {rejected}
        {nameOf}
      />
      <ConflictSide
        title="Mine"
        who={me.name}
        did={deedWords(act, nameOf)}
        {image}
        boxes={act.after ? [act.after] : []}
        rejected={act.before && !act.after ? [act.before] : []}
        {nameOf}
      />
    </div>
    <footer>
      <Button look="bare" onclick={onclose}>Later</Button>
      <Button key="T" onclick={choices.t}>Keep theirs</Button>
      {#if keepBoth}<Button key="B" onclick={choices.b}>Keep both</Button>{/if}
      <Button key="M" onclick={choices.m}>Use mine</Button>
    </footer>
  </section>
</Dialog>

<style>
  section {
    display: grid;
    grid-template-columns: 100%;
    gap: 4px;
    width: 892px;
    padding: 20px;
  }
  h2 {
    font-size: 15px;
  }
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
    margin: 12px 0;
  }
  footer {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
</style>
