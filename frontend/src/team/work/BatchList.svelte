<!-- @component A session's goal, and this person's batch. -->
<script lang="ts">
  import Thumbnail from '../../images/Thumbnail.svelte';
  import Button from '../../ui/Button.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { count } from '../../ui/words';
  import Meter from '../Meter.svelte';
  import { toTeam } from '../places';
  import { goalOf, INSTRUCTIONS } from '../wording';
  import type { Shift } from './shift.svelte';
  import type { SessionTools } from './tools';

  const { shift, tools }: { shift: Shift; tools: SessionTools } = $props();
  const { review, batch, goal, items, held, current } = $derived(shift);
  const { project, desk, address } = $derived(review);
  const labels = $derived(goal?.label_id == null ? undefined : [goal.label_id]);
  const tally = (wanted: string) => items.filter(({ state }) => state === wanted).length;
  const STATES = { held: 'To do', finished: 'Done', skipped: 'Skipped', returned: 'Given back' };

  const note = $derived.by(() => {
    if (shift.outbox.failure) return 'Your progress is not saved yet. It is sent again by itself.';
    if (!review.image) return '';
    if (shift.refusal) return shift.refusal.message;
    if (goal?.closed_at) return 'The session is closed. Your work on this image is kept.';
    if (!current) return 'This image is not in your batch. Your work on it is kept.';
    return current.blind
      ? 'Blind: a colleague answers this image too, and neither sees the other’s work.'
      : '';
  });

  function keepInView(button: HTMLElement) {
    button.scrollIntoView({ block: 'nearest' });
  }
</script>

<nav aria-label="Your batch">
  <header>
    <h2 class="clipped" title={goal?.name}>{goal?.name ?? 'Session'}</h2>
    <Button
      look="bare"
      title="Leave the session, and give the rest of the batch back"
      onclick={() => address.go(toTeam(goal?.id))}
    >
      Leave
    </Button>
  </header>
  {#if goal && batch}
    <section aria-label="Goal">
      <strong>{goalOf(goal, (label) => project.labelName(label))}</strong>
      <p class="quiet">{INSTRUCTIONS[goal.task]}</p>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (long instructions scroll) -->
      {#if goal.instructions}<p class="instructions" tabindex="0">{goal.instructions}</p>{/if}
      {#if items.length}
        <Meter
          total={items.length}
          done={tally('finished')}
          partial={tally('skipped')}
          partly="Skipped"
        />
        <p class="quiet figure" role="status" aria-label="Batch">
          {tally('finished')} of {items.length} done in this batch · {count(batch.finished)} in all
        </p>
      {/if}
    </section>
  {/if}
  <ol>
    {#each items as { image, state } (image.id)}
      {const open = $derived(image.id === review.imageId)}
      <li>
        <button
          {@attach open && keepInView}
          title={image.name}
          aria-current={open}
          onclick={() => shift.open(image.id)}
        >
          <span class={['frame', state]}>
            <Thumbnail card={desk.images.get(image.id) ?? image} {labels} />
          </span>
          <span class="line quiet">
            {#if state === 'finished'}<Icon name="check" size={12} />{/if}{STATES[state]}
          </span>
        </button>
      </li>
    {/each}
  </ol>
  <p class="note" role="status" aria-label="This image in the session">{note}</p>
  <footer>
    <Button key="S" disabled={current?.state !== 'held'} onclick={() => shift.pass('skip')}>
      Skip
    </Button>
    <Button
      key="D"
      icon="check"
      disabled={!review.image && !held.length}
      onclick={() => tools.finish()}
    >
      Done, next
    </Button>
  </footer>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  header,
  footer {
    display: grid;
    flex: none;
    align-items: center;
    gap: 8px;
  }
  header {
    grid-template-columns: minmax(0, 1fr) auto;
    height: 44px;
    padding: 0 8px 0 12px;
    border-bottom: 1px solid var(--line);
  }
  footer {
    grid-template-columns: auto 1fr;
    height: 41px;
    padding: 0 8px;
    border-top: 1px solid var(--line);
  }
  section {
    display: grid;
    gap: 6px;
    padding: 12px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  p,
  .line {
    font-size: var(--small);
    line-height: 16px;
  }
  .instructions {
    max-height: 96px;
    overflow-y: auto;
    white-space: pre-line;
  }
  ol {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(auto-fill, minmax(max(76px, 30%), 1fr));
    align-content: start;
    padding: 4px;
    overflow: hidden auto;
  }
  li button {
    display: block;
    width: 100%;
    padding: 4px;
    border-radius: 8px;
    outline-offset: 0;
  }
  li button:hover {
    background: var(--wash);
  }
  li button[aria-current='true'] {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1.5px var(--accent);
  }
  .frame {
    display: block;
    aspect-ratio: 4 / 3;
    border-radius: 4px;
    background: var(--stage);
  }
  .frame:not(.held) {
    opacity: 0.5;
  }
  .line {
    display: flex;
    align-items: center;
    gap: 4px;
    margin-top: 4px;
  }
  .note:not(:empty) {
    padding: 8px 12px;
    background: var(--accent-wash);
  }
</style>
