<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { listed } from '../ui/keys.svelte';

  const { onclose, ontour }: { onclose: () => void; ontour?: () => void } = $props();
  const groups = $derived(Map.groupBy(listed.groups, ({ title }) => title));

  function tour() {
    onclose();
    ontour?.();
  }
</script>

<Dialog label="Keys" {onclose}>
  <header>
    <h2>Keys</h2>
    {#if ontour}<Button onclick={tour}>Take the tour</Button>{/if}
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
    gap: 8px;
    padding: 16px 16px 8px 24px;
  }
  h2 {
    flex: 1;
    font-size: 15px;
  }
  .groups {
    width: min(1100px, 100vw - 48px);
    columns: 300px;
    gap: 40px;
    padding: 0 24px 4px;
  }
  section {
    padding-bottom: 16px;
    break-inside: avoid;
  }
  h3 {
    margin-bottom: 6px;
    font-size: var(--small);
    color: var(--quiet);
  }
  dl {
    display: grid;
    grid-template-columns: auto auto;
    gap: 4px 8px;
  }
  dd {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 4px;
  }
  p {
    contain: inline-size;
    padding: 12px 24px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
  }
</style>
