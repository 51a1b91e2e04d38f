<!-- @component Edits a name in place. Enter or leaving the field keeps it, and Escape does not. -->
<script lang="ts">
  interface Props {
    name: string;
    placeholder?: string;
    /** With the new name, which may be empty, or with none if it is unchanged. */
    ondone: (name?: string) => void;
    /** What takes the focus when a key ends the editing. */
    after: () => HTMLElement | null;
  }

  const { name, placeholder = 'Automatic name', ondone, after }: Props = $props();
  let abandoned = false;

  function onblur({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const typed = currentTarget.value.trim();
    const result = abandoned || typed === name ? undefined : typed;
    queueMicrotask(() => ondone(result));
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    abandoned = event.key === 'Escape';
    after()?.focus();
  }

  function start(input: HTMLInputElement) {
    input.focus();
    input.select();
  }
</script>

<input
  value={name}
  aria-label="Name"
  {placeholder}
  maxlength="200"
  autocomplete="off"
  {onblur}
  {onkeydown}
  {@attach start}
/>

<style>
  input {
    flex: 1;
    min-width: 0;
    max-width: 320px;
    height: 20px;
    padding: 0 4px;
    border-radius: 4px;
    outline-offset: -1px;
    background: var(--panel);
  }
</style>
