<script lang="ts">
  import { labelColour } from './colour';

  const { id, name }: { id: number; name: string } = $props();
</script>

<span title={name}><i style:background={labelColour(id)}></i><b class="clipped">{name}</b></span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
  }
  i {
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 3px;
  }
  b {
    font-weight: 500;
  }
</style>
