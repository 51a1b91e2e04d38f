<!-- @component With nothing selected: where to start. -->
<script lang="ts">
  import { me } from '../../account/me.svelte';
  import TourOffer from '../../tour/TourOffer.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { count, counted } from '../../ui/words';
  import type { Bench } from '../bench.svelte';
  import { linkKey } from '../lighting';
  import { isRed } from '../links/layout';

  const { bench }: { bench: Bench } = $props();
  const LISTED = 5;
  const { mismatched_images: open, unlearned_decisions: unlearned } = $derived(
    bench.project.summary,
  );
  const worst = $derived(
    bench.links
      .filter(
        (link) => isRed(link, bench.threshold) && bench.held?.links.has(linkKey(link)) !== false,
      )
      .sort((a, b) => b.mismatched - a.mismatched)
      .slice(0, LISTED),
  );
</script>

<div class="steps">
  <section>
    <h2>What to do next</h2>
    <p class="quiet">
      {#if open}
        Captions and detections disagree in <strong>{counted(open, 'image')}</strong>.
        {#if me.may('reviewer')}Settle a few, and press Update to learn from them.{:else if me.may('annotator')}Settle
          a few, and the next update learns from them.{/if}
      {:else if unlearned}
        {me.may('reviewer') ? 'Press Update to learn' : 'The next update learns'} from {counted(
          unlearned,
          'decision',
        )}.
      {:else}
        No mismatch is open. Open an image to check its boxes.
      {/if}
    </p>
    {#if open}
      <Button key="2" onclick={() => bench.address.go({ screen: 'review' })}>
        Review the worst images
      </Button>
    {/if}
  </section>
  {#if worst.length}
    <section aria-label="The worst links">
      <h2>The worst links</h2>
      <ol>
        {#each worst as link (linkKey(link))}
          {const line = $derived(bench.nameOf(link.line))}
          {const row = $derived(bench.rows.find(({ key }) => key === link.row)?.name)}
          <li>
            <button
              title="{line} in “{row}”: mismatched images, of all behind the link"
              onclick={() => bench.openLink(link)}
              onpointerenter={() => (bench.hovered = link)}
              onpointerleave={() => (bench.hovered = undefined)}
            >
              <b class="clipped">{line}</b>
              <span class="red figure">
                <Icon name="unequal" size={12} />{count(link.mismatched)}
              </span>
              <small class="quiet clipped">in {row}</small>
              <small class="quiet figure">of {count(link.images)}</small>
            </button>
          </li>
        {/each}
      </ol>
    </section>
  {/if}
  <section>
    <h2>Look closer</h2>
    <ul class="quiet">
      <li><Icon name="tag" size={14} />Select a label for the words that give it.</li>
      <li><Icon name="grid" size={14} />Open a row to see all its images.</li>
      <li>
        <Icon name="box" size={14} />Select an image to {me.may('annotator') ? 'correct' : 'see'} its
        boxes.
      </li>
    </ul>
  </section>
  <TourOffer address={bench.address} />
</div>

<style>
  .steps {
    display: flex;
    flex: 1;
    flex-direction: column;
    overflow-y: auto;
  }
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
    gap: 8px;
    padding: 12px 16px;
  }
  section + section {
    border-top: 1px solid var(--line);
  }
  strong {
    color: var(--text);
  }
  ol {
    justify-self: stretch;
    margin: -4px -8px;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    column-gap: 12px;
    width: 100%;
    padding: 3px 8px;
    border-radius: var(--radius);
  }
  button:hover {
    background: var(--wash);
  }
  button > .figure {
    justify-self: end;
  }
  b,
  .red {
    font-weight: 500;
  }
  .red,
  ul li {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .red {
    gap: 2px;
    color: var(--mismatch);
  }
  small {
    font-size: var(--small);
    line-height: 16px;
  }
</style>
