<!-- @component The screens. The selection goes along from one to the next. -->
<script lang="ts">
  import { useKeys } from '../ui/keys.svelte';
  import type { Address } from './address.svelte';
  import { formatPlace, type Place, type Screen, SCREEN_NAMES as NAMES, SCREENS } from './place';

  const { address, current }: { address: Address; current: Screen } = $props();

  /** Work in a session ends with the Review screen, and its image stays behind. */
  function toScreen(screen: Screen): Place {
    const leaves = screen !== current && address.place.session !== undefined;
    const left = leaves ? { session: undefined, image: undefined, box: undefined } : {};
    return { screen, dispute: undefined, ...left };
  }

  useKeys(
    'Everywhere',
    SCREENS.map((screen, index) => ({
      keys: [`${index + 1}`],
      does: `Go to ${NAMES[screen]}`,
      run: () => address.go(toScreen(screen)),
    })),
  );

  function follow(event: MouseEvent & { currentTarget: HTMLElement }, screen: Screen) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail) event.currentTarget.blur();
    address.go(toScreen(screen));
  }
</script>

<nav aria-label="Screens">
  {#each SCREENS as screen, index (screen)}
    <a
      href={formatPlace({ ...address.place, ...toScreen(screen) })}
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
    white-space: nowrap;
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
