<!-- @component Why the list is empty, and what to do next. -->
<script lang="ts">
  import type { FlagPage } from '../api/client';
  import type { ViewProps } from '../shell/view';
  import ToFirstRound from '../start/ToFirstRound.svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import { count } from '../ui/words';

  const { project, address, page }: ViewProps & { page: FlagPage } = $props();
  const { label, flags } = $derived(address.place);
</script>

{#if !project.summary.round}
  <Notice title="Second look needs a first round">
    <ToFirstRound
      {project}
      {address}
      then="Boxes and decisions that the rest of the project contradicts will appear here."
    />
  </Notice>
{:else if label !== undefined}
  <Notice title="No {flags ?? 'open'} flags for {project.labelName(label)}">
    <Button onclick={() => address.go({ label: undefined })}>Show all labels</Button>
  </Notice>
{:else if flags}
  <Notice title="Nothing is dismissed">
    <p>A flag that you answer with “It is right” is kept here, and is not raised again.</p>
  </Notice>
{:else}
  <Notice title={page.checked ? 'Nothing needs a second look' : 'Nothing to check yet'}>
    <p>
      {#if page.checked}Boxes and decisions checked: {count(page.checked)}.{/if}
      New decisions are checked as they are made.
    </p>
    <Button onclick={() => address.go({ screen: 'review' })}>Go to Review</Button>
  </Notice>
{/if}
