<!-- @component Leads a project to its first round: naming the labels, then boxing, then Update. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import { me } from '../account/me.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import LabelEditor from './LabelEditor.svelte';
  import StartProgress from './StartProgress.svelte';
  import Steps from './Steps.svelte';

  /** `children` is the Review screen. */
  const { project, children }: { project: Project; children: Snippet } = $props();
  const { labels, round, images, test_images } = $derived(project.summary);
  const starting = $derived(!round && images > test_images);
  let naming = $state(untrack(() => !labels.length));

  $effect(() => {
    if (!labels.length) naming = true;
  });
</script>

{#if starting && !labels.length && !me.may('owner')}
  <main>
    <Notice title="This project has no labels yet">
      <p>Boxing can start once an owner has named them.</p>
    </Notice>
  </main>
{:else if starting && naming && me.may('owner')}
  <main>
    <section aria-label="Name the labels">
      <Steps current={0} />
      <header>
        <h2>What should the detector find?</h2>
        <p class="quiet">Name each kind of object. You can add, rename and merge labels later.</p>
      </header>
      <LabelEditor {project} suggested={30} />
      <footer>
        <Button look="primary" disabled={!labels.length} onclick={() => (naming = false)}>
          Start boxing
        </Button>
      </footer>
    </section>
  </main>
{:else}
  {#if starting}<StartProgress {project} />{/if}
  {@render children()}
{/if}

<style>
  main {
    display: flex;
    flex: 1;
    justify-content: center;
    min-height: 0;
    padding: 24px;
    background: var(--stage);
  }
  section {
    display: flex;
    flex-direction: column;
    gap: 12px;
    width: 760px;
    max-height: 840px;
    padding: 20px 24px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  h2 {
    margin: 4px 0;
    font-size: 18px;
  }
  footer {
    display: flex;
    justify-content: end;
  }
</style>
