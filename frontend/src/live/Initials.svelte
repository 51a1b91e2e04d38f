<!-- @component A person's mark: the first sign of their name, and the first after a break. -->
<script lang="ts">
  const { name }: { name: string } = $props();
  const initials = $derived(
    (name.match(/[\p{L}\p{N}]+/gu) ?? [name]).slice(0, 2).map((word) => [...word][0]),
  );
</script>

<span aria-hidden="true" data-initials={initials.join('').toUpperCase()}></span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 22px;
    height: 22px;
    border-radius: 50%;
    font-size: 10px;
    font-weight: 600;
    color: var(--accent);
    background: var(--accent-wash);
    box-shadow: 0 0 0 1.5px var(--panel);
  }
  /* A picture of a name, and no text to find or to read out. */
  span::before {
    content: attr(data-initials);
  }
</style>
