<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { listed } from '../ui/keys.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const groups = $derived(Map.groupBy(listed.groups, ({ title }) => title));
</script>

<Dialog label="Keys" {onclose}>
  <header>
    <h2>Keys</h2>
    <Button look="bare" icon="cross" aria-label="Close" onclick={onclose} />
  </header>
  <div class="groups">
    {#each groups as [title, parts] (title)}
      <section>
        <h3>{title}</h3>
        <dl>
          {#each parts.flatMap((part) => part.keys) as { keys, does }, index (index)}
            <dt>{does}</dt>
            <dd>
              {#each keys.slice(0, 2) as key (key)}<kbd>{key}</kbd>{/each}
            </dd>
          {/each}
        </dl>
      </section>
    {/each}
  </div>
  <p class="quiet">
    After a deciding key, the next box is selected, or the next image opens. Drag the selected box
    to move it, its edge to resize it, and anywhere else to add a box. Scroll to zoom.
  </p>
</Dialog>

<style>
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 16px 16px 8px 24px;
  }
  h2 {
    font-size: 15px;
  }
  .groups {
    display: grid;
    grid-template-columns: 320px 320px;
    gap: 16px 40px;
    padding: 0 24px 20px;
  }
  h3 {
    margin-bottom: 6px;
    font-size: var(--small);
    color: var(--quiet);
  }
  dl {
    display: grid;
    grid-template-columns: auto auto;
    gap: 6px 8px;
  }
  dd {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 4px;
  }
  p {
    width: 728px;
    padding: 12px 24px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
  }
</style>
