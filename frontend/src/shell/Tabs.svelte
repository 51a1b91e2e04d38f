<!-- @component The screens. The selection goes along from one to the next. -->
<script lang="ts">
  import { useKeys } from '../ui/keys.svelte';
  import type { Address } from './address.svelte';
  import { formatPlace, type Screen, SCREENS } from './place';

  const { address, current }: { address: Address; current: Screen } = $props();
  const NAMES = { overview: 'Overview', review: 'Review', rounds: 'Rounds', second: 'Second look' };

  useKeys(
    'Everywhere',
    SCREENS.map((screen, index) => ({
      keys: [`${index + 1}`],
      does: `Go to ${NAMES[screen]}`,
      run: () => address.go({ screen }),
    })),
  );

  function follow(event: MouseEvent & { currentTarget: HTMLElement }, screen: Screen) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail) event.currentTarget.blur();
    address.go({ screen });
  }
</script>

<nav aria-label="Screens">
  {#each SCREENS as screen, index (screen)}
    <a
      href={formatPlace({ ...address.place, screen })}
      title="{NAMES[screen]} ({index + 1})"
      aria-current={screen === current ? 'page' : undefined}
      onclick={(event) => follow(event, screen)}
    >
      {NAMES[screen]}
    </a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    gap: 2px;
    margin-right: 8px;
  }
  a {
    padding: 4px 10px;
    border-radius: var(--radius);
    font-weight: 500;
    text-decoration: none;
    color: var(--quiet);
  }
  a:hover {
    color: var(--text);
  }
  a[aria-current] {
    color: var(--text);
    background: var(--wash);
  }
</style>
