<!-- @component One project: the top bar, what needs attention, and the screen. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import type { ProjectListing } from '../api/client';
  import People from '../live/People.svelte';
  import { shareWhereabouts } from '../live/whereabouts.svelte';
  import { Edits } from '../overview/edits.svelte';
  import OverviewScreen from '../overview/OverviewScreen.svelte';
  import ReachDialog from '../reach/ReachDialog.svelte';
  import { parseScope } from '../reach/scope';
  import { Vetoes } from '../reach/vetoes.svelte';
  import { Review } from '../review/review.svelte';
  import ReviewScreen from '../review/ReviewScreen.svelte';
  import RoundsScreen from '../rounds/RoundsScreen.svelte';
  import { Answers } from '../second/answers.svelte';
  import SecondLook from '../second/SecondLook.svelte';
  import LabelsButton from '../start/LabelsButton.svelte';
  import Start from '../start/Start.svelte';
  import TeamScreen from '../team/TeamScreen.svelte';
  import { startTour } from '../tour/start';
  import Button from '../ui/Button.svelte';
  import { useKeys } from '../ui/keys.svelte';
  import Tooltip from '../ui/Tooltip.svelte';
  import type { Address } from './address.svelte';
  import Alerts from './Alerts.svelte';
  import Help from './Help.svelte';
  import JobProgress from './JobProgress.svelte';
  import { screenOf } from './place';
  import type { Project } from './project.svelte';
  import ProjectSwitch from './ProjectSwitch.svelte';
  import Scores from './Scores.svelte';
  import Tabs from './Tabs.svelte';
  import TopBar from './TopBar.svelte';

  interface Props {
    project: Project;
    projects: ProjectListing[];
    address: Address;
  }

  const { project, projects, address }: Props = $props();
  const review = untrack(() => new Review(project, address));
  const { outbox } = review.desk;
  const edits = untrack(() => new Edits(project, review.desk));
  const answers = untrack(() => new Answers(project, review.desk));
  const vetoes = untrack(() => new Vetoes(project));
  const reach = $derived(address.place.reach);
  const scope = $derived(parseScope(reach));
  const round = $derived(project.summary.round?.number);
  const screen = $derived(screenOf(address.place, round !== undefined));
  let helping = $state(false);
  let visibility = $state(document.visibilityState);

  // A tab in the background asks for nothing, and catches up when it is looked at.
  $effect(() => (visibility === 'visible' ? untrack(() => project.watch()) : undefined));
  $effect(() => untrack(() => review.desk.inherit()));
  const editing = $derived(screen === 'review' ? !review.walled : screen === 'overview');
  shareWhereabouts(
    untrack(() => project),
    () =>
      visibility === 'visible'
        ? { screen, image_id: editing ? review.image?.id : undefined }
        : undefined,
  );

  function retry() {
    for (const owner of [review.desk, edits, answers, vetoes]) owner.outbox.retryNow();
  }
  $effect(() => {
    if (!project.outage) retry();
  });

  let known = untrack(() => project.footing);
  $effect(() => {
    if (project.footing !== known) untrack(() => review.forgetRound());
    known = project.footing;
  });

  const update = () => project.update(outbox.flushed().then(() => vetoes.outbox.flushed()));

  useKeys('Everywhere', [
    { keys: ['Shift+U'], does: 'Update the detector', needs: 'reviewer', run: update },
    { keys: ['?'], does: 'List the keys', run: () => (helping = true) },
  ]);

  function onbeforeunload(event: BeforeUnloadEvent) {
    if (answers.unsaved || edits.outbox.pending.length || vetoes.outbox.pending.length)
      event.preventDefault();
  }
</script>

<svelte:window {onbeforeunload} ononline={retry} />
<svelte:document bind:visibilityState={visibility} />

<TopBar>
  <ProjectSwitch current={project.name} {projects} />
  <Tabs {address} current={screen} />
  <Scores summary={project.summary} />
  <JobProgress {project} />
  {#snippet company()}<People {project} {address} />{/snippet}
  {#snippet actions()}
    <LabelsButton {review} {address} />
    <Button
      look="bare"
      icon="keys"
      title="List the keys (?)"
      aria-label="List the keys"
      onclick={() => (helping = true)}
    />
    {#if me.may('reviewer')}
      <Button
        look="primary"
        data-tour="update"
        title={project.summary.gold_images
          ? 'Train a new round with every decision so far (Shift+U)'
          : 'First box an image and mark it complete'}
        disabled={!project.summary.gold_images || project.starting || !!project.activeJob}
        onclick={update}
      >
        Update
      </Button>
    {/if}
  {/snippet}
</TopBar>
<Alerts {review} {edits} {answers} {vetoes} {update} />
{#if screen === 'overview'}
  <OverviewScreen {project} {address} {review} {edits} />
{:else if screen === 'rounds'}
  <RoundsScreen {project} {address} />
{:else if screen === 'team'}
  <TeamScreen {project} {address} />
{:else if screen === 'second'}
  <SecondLook {project} {address} {review} {answers} />
{:else}
  <Start {project}><ReviewScreen {review} /></Start>
{/if}
{#if scope}{#key reach}<ReachDialog
      {project}
      {address}
      {scope}
      {vetoes}
      saving={outbox.pending.length > 0}
    />{/key}{/if}
<Tooltip />
{#if helping}<Help
    ontour={round === undefined ? undefined : () => startTour(address)}
    onclose={() => (helping = false)}
  />{/if}
