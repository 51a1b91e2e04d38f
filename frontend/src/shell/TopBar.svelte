<script lang="ts">
  import type { Snippet } from 'svelte';
  import AccountMenu from '../account/AccountMenu.svelte';
  import Button from '../ui/Button.svelte';
  import logo from './logo.svg';
  import { isDark, setDark } from './theme';

  interface Props {
    /** This bar is about to be replaced, which would close its menu. */
    passing?: boolean;
    children?: Snippet;
    /** Comes and goes, and so stands before the buttons, which then keep their places. */
    company?: Snippet;
    actions?: Snippet;
  }

  const { passing = false, children, company, actions }: Props = $props();
  let dark = $state(isDark());
  const other = $derived(`Use the ${dark ? 'light' : 'dark'} theme`);
</script>

<header>
  <h1><img src={logo} alt="" width="22" height="22" />Capsight</h1>
  <div>{@render children?.()}</div>
  {@render company?.()}
  <Button
    look="bare"
    icon={dark ? 'sun' : 'moon'}
    title={other}
    aria-label={other}
    onclick={() => setDark((dark = !isDark()))}
  />
  {@render actions?.()}
  {#if !passing}<AccountMenu />{/if}
</header>

<style>
  header,
  h1,
  div {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  header {
    flex: none;
    height: 48px;
    padding: 0 16px 0 12px;
    border-bottom: 1px solid var(--line);
    white-space: nowrap;
  }
  h1 {
    font-size: 14px;
  }
  div {
    flex: 1;
    min-width: 0;
  }
</style>
