<!-- @component The list items that explain the boxes. -->
<script lang="ts">
  import Icon from '../ui/Icon.svelte';
  import StrokeSample from './StrokeSample.svelte';

  const { brief = false }: { brief?: boolean } = $props();
</script>

<li title="A person drew or confirmed it">
  <StrokeSample stroke="solid" />{brief ? 'Gold' : 'Gold or decided'}
</li>
<li title="The detector proposes it"><StrokeSample stroke="dashed" />Detection</li>
<li title="A detection that was used for training, with the quality weight w">
  <StrokeSample stroke="dotted" />{brief ? 'Silver' : 'Silver, weight w'}
</li>
{#if !brief}<li title="Captions and detections disagree on this label">
    <i><Icon name="unequal" size={10} /></i>Mismatch
  </li>{/if}

<style>
  li {
    display: flex;
    align-items: center;
    gap: 6px;
    white-space: nowrap;
  }
  i {
    display: grid;
    padding: 2px;
    border-radius: 3px;
    color: var(--photo-paper);
    background: var(--photo-mismatch);
  }
</style>
