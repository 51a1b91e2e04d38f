<!-- @component Asks for a new session's goal and overlap. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, attempt } from '../../api/client';
  import type { ViewProps } from '../../shell/view';
  import { count } from '../../ui/words';
  import Form from '../Form.svelte';
  import { toTeam } from '../places';
  import { INSTRUCTIONS } from '../wording';
  import { MOST_IMAGES, type Offer, queueOffer } from './offers';

  const props: ViewProps & { offer: Offer; onclose: () => void } = $props();
  const { project, address, offer, onclose } = untrack(() => ({ ...props }));
  const USUAL_SIZE = 200;
  const LONGEST_NAME = 100;
  const OVERLAPS = [
    [0, 'None'],
    [0.1, '1 image in 10'],
    [0.25, '1 image in 4'],
    [0.5, 'Every other image'],
    [1, 'Every image'],
  ] as const;
  const labels = project.summary.labels.toSorted((a, b) => a.name.localeCompare(b.name));
  const most = Math.min(offer.size ?? MOST_IMAGES, MOST_IMAGES);
  let task = $state(offer.task);
  let label = $state(offer.label ?? labels[0]?.id);
  let images = $state(offer.size ? most : USUAL_SIZE);
  let overlap = $state(0);
  let people = $state(2);
  let instructions = $state('');

  // From the queue, a label's session takes that label's images.
  const chosen = $derived.by(() => {
    if (offer.source.kind !== 'queue' || task !== 'check_label') return offer;
    const checked = labels.find(({ id }) => id === label);
    return queueOffer(!!offer.source.by_gain, checked);
  });
  let name = $state('');
  const suggested = $derived(chosen.name.slice(0, LONGEST_NAME).toWellFormed());
  const wish = $derived({
    name: name.trim() || suggested,
    source: chosen.source,
    label_id: task === 'check_label' ? label : undefined,
    ...{ task, instructions, images, overlap, people, batch_size: 10 },
  });
  // The same wish, sent again after a lost answer, makes one session.
  const key = $derived(wish && crypto.randomUUID());

  async function send() {
    const params = { path: { project: project.name } };
    const request = api.POST('/api/projects/{project}/sessions', {
      params,
      body: { ...wish, key },
    });
    const { data, error } = await attempt(request);
    if (!data) return error.message;
    project.touch();
    address.go(toTeam(data.id));
  }
</script>

<Form title="Make a session" verb="Make the session" {send} {onclose}>
  <label>Name <input bind:value={name} placeholder={suggested} maxlength={LONGEST_NAME} /></label>
  <label class={{ half: task === 'check_label' }}>
    In each image
    <select bind:value={task}>
      <option value="box_everything">Box everything</option>
      {#if labels.length}<option value="check_label">Check one label</option>{/if}
      {#if project.summary.round && project.summary.captions}
        <option value="settle_mismatches">Settle the mismatches</option>
      {/if}
    </select>
  </label>
  {#if task === 'check_label'}
    <label class="half">
      Label
      <select bind:value={label}>
        {#each labels as { id, name } (id)}<option value={id}>{name}</option>{/each}
      </select>
    </label>
  {/if}
  <label>
    Instructions
    <textarea
      bind:value={instructions}
      rows="2"
      maxlength="2000"
      placeholder="Optional. Shown below “{INSTRUCTIONS[task]}”"></textarea>
  </label>
  <label>
    How many images
    <input class="figure" type="number" bind:value={images} min="1" max={most} required />
  </label>
  <p class="quiet">
    {chosen.name}{offer.size ? `: ${count(offer.size)} in all` : ''}. The first ones are taken,
    except those that wait in another session with this goal.
  </p>
  <label class={{ half: overlap }}>
    Overlap
    <select bind:value={overlap}>
      {#each OVERLAPS as [share, words] (share)}<option value={share}>{words}</option>{/each}
    </select>
  </label>
  {#if overlap}
    <label class="half">
      People for each
      <input class="figure" type="number" bind:value={people} min="2" max="5" required />
    </label>
  {/if}
  <p class="quiet">
    Several people answer an overlapped image without seeing each other’s work. That measures their
    agreement, and a reviewer settles where they differ.
  </p>
</Form>

<style>
  p {
    margin-top: -8px;
    font-size: var(--small);
    line-height: 16px;
  }
</style>
