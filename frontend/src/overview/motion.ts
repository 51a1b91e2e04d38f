import { prefersReducedMotion } from 'svelte/motion';

/** How long lines, links and rows take to move. They ease out by a cubic, and so stay joined. */
export function duration(): number {
  return prefersReducedMotion.current ? 0 : 280;
}
