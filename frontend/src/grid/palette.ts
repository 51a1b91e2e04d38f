import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';
import { type Palette, readPalette } from './paint';

const follow = createSubscriber((update) => {
  const chosen = new MutationObserver(update);
  chosen.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  const stop = on(matchMedia('(prefers-color-scheme: dark)'), 'change', update);
  return () => {
    chosen.disconnect();
    stop();
  };
});

/** The theme's colours. An effect that reads them runs again when the theme changes. */
export function livePalette(): Palette {
  follow();
  return readPalette();
}
