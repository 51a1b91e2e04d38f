<!-- @component The selected image in the editor, in the information panel or at full size. -->
<script lang="ts">
  import Editor from '../../editor/Editor.svelte';
  import ReachLine from '../../reach/ReachLine.svelte';
  import Legend from '../../review/Legend.svelte';
  import Panel from '../../review/panel/Panel.svelte';
  import type { Review } from '../../review/review.svelte';
  import Toolbar from '../../review/Toolbar.svelte';
  import type { Tools } from '../../review/tools.svelte';
  import Button from '../../ui/Button.svelte';
  import Loaded from '../../ui/Loaded.svelte';

  interface Props {
    id: number;
    review: Review;
    tools: Tools;
    full: boolean;
  }

  let { id, review, tools, full = $bindable() }: Props = $props();
  const read = $derived({
    data: review.image,
    failure: review.image ? undefined : review.desk.failures.get(id),
    reload: () => review.desk.load(id),
  });
  const resize = $derived(full ? 'Leave full size' : 'Full size');
</script>

<section class={{ full }} aria-label="This image">
  <Loaded {read} what="the image">
    {#snippet children(image)}
      <div class="stage">
        <Toolbar {image} {review} {tools}>
          <Button
            look="bare"
            icon={full ? 'shrink' : 'grow'}
            aria-label={resize}
            title="{resize} (E)"
            onclick={() => (full = !full)}
          />
          <Button
            look="bare"
            icon="cross"
            aria-label="Close the image"
            title="Close the image (Escape)"
            onclick={() => review.close()}
          />
        </Toolbar>
        {#key `${image.id} ${full}`}<Editor {image} {review} {tools} />{/key}
        <Legend {review} />
      </div>
      <div class="details">
        {#key image.id}<Panel {image} {review} {tools} />{/key}
        {#if review.desk.done.length}<ReachLine {review} />{/if}
      </div>
    {/snippet}
    {#snippet actions()}<Button onclick={() => review.close()}>Close</Button>{/snippet}
  </Loaded>
</section>

<style>
  section,
  div {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  section {
    flex: 1;
    background: var(--panel);
  }
  .stage {
    flex: 0 1 calc(var(--panel-width) * 0.72 + 76px);
    max-height: 60%;
    background: var(--stage);
    container-type: inline-size;
  }
  .details {
    flex: 1;
    border-top: 1px solid var(--line);
  }
  .full {
    position: absolute;
    z-index: 3;
    inset: 0;
    flex-direction: row;
  }
  .full .stage {
    flex: 1;
    max-height: none;
  }
  .full .details {
    flex: 0 0 var(--panel-width);
    border-top: 0;
    border-left: 1px solid var(--line);
  }
</style>
