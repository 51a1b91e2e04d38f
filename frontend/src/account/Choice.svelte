<!-- @component One of a few values. `bare` fits a table's row, and leaves the label unseen. -->
<script lang="ts" generics="T extends string | number">
  interface Props {
    label: string;
    options: readonly T[];
    value: T;
    nameOf?: (option: T) => string;
    bare?: boolean;
  }

  let { label, options, value = $bindable(), nameOf = String, bare = false }: Props = $props();
  const id = $props.id();
</script>

<div>
  {#if !bare}<label for={id}>{label}</label>{/if}
  <select {id} class={{ bare }} aria-label={bare ? label : undefined} bind:value>
    {#each options as option (option)}<option value={option}>{nameOf(option)}</option>{/each}
  </select>
</div>

<style>
  div {
    display: grid;
    gap: 4px;
  }
  label {
    font-weight: 500;
  }
  select {
    min-width: 104px;
    height: 32px;
    padding: 0 4px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    font: inherit;
    color: inherit;
    background: var(--raised);
  }
  .bare {
    width: 104px;
    height: 28px;
  }
</style>
