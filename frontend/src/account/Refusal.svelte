<script lang="ts">
  const { reason }: { reason?: string | null } = $props();
</script>

{#if reason}<p role="alert">{reason}</p>{/if}

<style>
  p {
    padding: 6px 10px;
    border-radius: var(--radius);
    color: var(--warning);
    background: var(--warning-wash);
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
</style>
