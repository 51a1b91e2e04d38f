<!-- @component What is known of the image in view, and what can be said about it. -->
<script lang="ts">
  import { me } from '../../account/me.svelte';
  import type { ImageDetail } from '../../api/client';
  import Decisions from '../../reach/Decisions.svelte';
  import Button from '../../ui/Button.svelte';
  import type { Review } from '../review.svelte';
  import type { Tools } from '../tools.svelte';
  import BoxList from './BoxList.svelte';
  import Captions from './Captions.svelte';
  import History from './History.svelte';
  import MismatchCard from './MismatchCard.svelte';
  import QuestionCard from './QuestionCard.svelte';
  import Section from './Section.svelte';
  import Statements from './Statements.svelte';

  const { image, review, tools }: { image: ImageDetail; review: Review; tools: Tools } = $props();
  const { project, mismatches, marks } = $derived(review);
</script>

<div class="sections">
  {#if image.pixels_changed}
    <p class="changed">
      This file changed after its boxes were drawn. They are not used until you make a decision
      here.
    </p>
  {/if}
  {#if review.question}<QuestionCard question={review.question} {review} {tools} />{/if}
  <Section title="Mismatches" total={mismatches.length}>
    {#if mismatches.length}
      <div>
        {#each mismatches as mismatch (mismatch.label_id)}
          <MismatchCard {mismatch} {image} {review} {tools} />{/each}
      </div>
    {:else}
      <p class="quiet">
        {#if !project.summary.round}
          There is no detector yet. {project.activeJob
            ? 'The first round is being trained.'
            : me.may('reviewer')
              ? 'Press Update to train the first round.'
              : 'A reviewer can train the first round.'}
        {:else if image.mismatches.length}
          All settled.
        {:else if image.captions.length}
          None in this image.
        {:else}
          An image without captions has none.
        {/if}
      </p>
    {/if}
  </Section>
  <Section title="Captions"><Captions {image} {project} /></Section>
  <Section title="Boxes" total={marks.length}><BoxList {image} {review} {tools} /></Section>
  <Section title="Without a box"><Statements {image} {project} {tools} /></Section>
  <Decisions {image} {review} />
  <!-- In a session, it could show a blind answer what others have said. -->
  {#if review.address.place.session === undefined}<History {image} {review} />{/if}
</div>
<footer>
  {#if tools.isComplete}
    <p class="quiet">Complete: every object in it has a box.</p>
  {:else if !review.editable}
    <p class="quiet">Nobody has marked it complete.</p>
  {:else}
    <p class="quiet">All objects boxed?</p>
    <Button key="M" onclick={() => tools.requestComplete()}>Mark complete</Button>
  {/if}
</footer>

<style>
  .sections {
    flex: 1;
    overflow-y: auto;
  }
  .changed {
    padding: 8px 16px;
    color: var(--warning);
    background: var(--warning-wash);
  }
  footer {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    min-height: 41px;
    padding: 4px 8px 4px 16px;
    border-top: 1px solid var(--line);
  }
  footer p {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
