<!-- @component A modal layer, centred or beside an anchor. Escape or a click outside closes it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { clamp, type Point } from '../editor/geometry';

  interface Props {
    label: string;
    /** Where its top left corner should be, in the window. */
    at?: Point;
    onclose: () => void;
    children: Snippet;
  }

  const { label, at, onclose, children }: Props = $props();
  const MARGIN = 8;

  function open(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    if (at) {
      const left = clamp(at.x, MARGIN, innerWidth - dialog.offsetWidth - MARGIN);
      const top = clamp(at.y, MARGIN, innerHeight - dialog.offsetHeight - MARGIN);
      dialog.style.margin = `${top}px 0 0 ${left}px`;
    }
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog
  {@attach open}
  class={{ centred: !at }}
  aria-label={label}
  oncancel={onclose}
  onpointerdown={(event) => event.target === event.currentTarget && onclose()}
>
  {@render children()}
</dialog>

<style>
  dialog {
    padding: 0;
    border: 0;
    border-radius: 8px;
    color: inherit;
    background: var(--raised);
    box-shadow: var(--shadow);
  }
  dialog::backdrop {
    background: none;
  }
  .centred {
    margin: auto;
  }
  .centred::backdrop {
    background: #0006;
  }
</style>
