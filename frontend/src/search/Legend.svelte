<script lang="ts">
  import LegendBar from '../overview/LegendBar.svelte';
  import StrokeSample from '../review/StrokeSample.svelte';
  import Icon from '../ui/Icon.svelte';

  const { crops }: { crops: boolean } = $props();
</script>

<LegendBar label="Legend of the results">
  <li><StrokeSample stroke="solid" />A person’s box</li>
  <li><StrokeSample stroke="dashed" />Detection</li>
  {#if !crops}<li><StrokeSample stroke="dotted" />Silver box</li>{/if}
  <li><i><Icon name="unequal" size={11} /></i>Open mismatch</li>
  {#if crops}<li>Faded: ruled out by a person</li>{/if}
</LegendBar>

<style>
  i {
    display: grid;
    padding: 2px;
    border-radius: 3px;
    color: var(--photo-paper);
    background: var(--photo-mismatch);
  }
</style>
