<!-- @component In a screen that needs a round: the next step towards the first one. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { ViewProps } from '../shell/view';
  import Button from '../ui/Button.svelte';

  /** `then` says what the screen will show. */
  const { project, address, then }: ViewProps & { then: string } = $props();
  const step = $derived.by(() => {
    if (project.activeJob) return 'The first round is being trained.';
    if (!me.may('reviewer')) return 'A reviewer trains the first round once some images are boxed.';
    return project.summary.gold_images
      ? 'Press Update to train the first round.'
      : 'Box some images and mark them complete, then press Update.';
  });
</script>

<p>{step} {then}</p>
<Button onclick={() => address.go({ screen: 'review' })}>Review images</Button>
