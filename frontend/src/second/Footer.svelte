<!-- @component The legend, how much was checked, and the way to further flags. -->
<script lang="ts">
  import type { FlagPage } from '../api/client';
  import StrokeSample from '../review/StrokeSample.svelte';
  import Button from '../ui/Button.svelte';
  import { count } from '../ui/words';

  interface Props {
    page: FlagPage;
    offset: number;
    total: number;
    onturn: (by: number) => void;
  }

  const { page, offset, total, onturn }: Props = $props();
  const end = $derived(offset + page.items.length);
</script>

<footer class="quiet">
  <span><StrokeSample stroke="solid" />A person’s box</span>
  <span><StrokeSample stroke="dashed" />A detection or, in white, the suggested box</span>
  <p class="figure">
    {count(page.checked)} checked
    {#if page.unchecked}· {count(page.unchecked)} after the next update{/if}
  </p>
  {#if offset || end < total}
    <span class="figure">
      {count(offset + 1)}–{count(end)} of {count(total)}
      <Button
        look="bare"
        icon="left"
        aria-label="Previous flags"
        title="Previous flags"
        disabled={!offset}
        onclick={() => onturn(-1)}
      />
      <Button
        look="bare"
        icon="right"
        aria-label="Next flags"
        title="Next flags"
        disabled={end >= total}
        onclick={() => onturn(1)}
      />
    </span>
  {/if}
</footer>

<style>
  footer {
    display: flex;
    align-items: center;
    gap: 16px;
    min-height: 36px;
    padding: 0 var(--margin);
    border-top: 1px solid var(--line);
    font-size: var(--small);
  }
  span {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  p {
    margin-left: auto;
  }
</style>
