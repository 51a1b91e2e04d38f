/** The keys of whatever is on the screen. `?` lists them. */

import { untrack } from 'svelte';
import { on } from 'svelte/events';
import { me, type Role } from '../account/me.svelte';

export interface Key {
  /** Such as `G`, `Shift+G`, `Ctrl+Z`, `/`, `Escape` or `←`. */
  keys: readonly string[];
  does: string;
  /** For those with a lesser role, the key is neither listed nor answered. */
  needs?: Role;
  /** Without it, the key is only listed. It returns false to leave the press to others. */
  run?: (event: KeyboardEvent) => unknown;
}

export type Press = Pick<KeyboardEvent, 'key' | 'shiftKey' | 'altKey' | 'ctrlKey' | 'metaKey'>;

export const ARROWS: Record<string, { sign: string; x: number; y: number }> = {
  ArrowLeft: { sign: '←', x: -1, y: 0 },
  ArrowRight: { sign: '→', x: 1, y: 0 },
  ArrowUp: { sign: '↑', x: 0, y: -1 },
  ArrowDown: { sign: '↓', x: 0, y: 1 },
};

class Listed {
  groups: { title: string; keys: Key[] }[] = $state.raw([]);
}

export const listed = new Listed();

/**
 * List and answer keys for as long as the component that calls this is mounted.
 *
 * Taken everywhere: 1 to 5, ? and Shift+U. While an image is open, so are those of `review/keys`.
 * A handler on the focused element comes first, and keeps a key by `preventDefault()`.
 */
export function useKeys(title: string, keys: Key[]): void {
  $effect(() => {
    const group = { title, keys: keys.filter(({ needs }) => !needs || me.may(needs)) };
    if (!group.keys.length) return;
    listed.groups = [...untrack(() => listed.groups), group];
    const stop = on(document, 'keydown', (event) => {
      const chord = freeChord(event);
      const run = chord && group.keys.find((key) => key.keys.includes(chord))?.run;
      if (run && run(event) !== false) event.preventDefault();
    });
    return () => {
      stop();
      queueMicrotask(() => (listed.groups = listed.groups.filter((other) => other !== group)));
    };
  });
}

export function chordOf({ key, shiftKey, altKey, ctrlKey, metaKey }: Press): string {
  if (key === ' ') return 'Space';
  // Keyboards differ in whether a sign needs Shift, Option or AltGr (which is Ctrl with Alt).
  if (/^[^a-z]$/i.test(key) && !metaKey && (altKey || !ctrlKey)) return key;
  const arrow = ARROWS[key];
  const name = arrow ? (shiftKey ? 'Arrows' : arrow.sign) : key.replace(/^.$/, key.toUpperCase());
  const held = [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift'];
  return [...held.filter(Boolean), name].join('+');
}

const TYPED_IN = 'input:not([type=range], [type=checkbox], [type=radio]), textarea, select';

/** The chord of a key press, unless a dialog or the focused control needs that key. */
export function freeChord(event: KeyboardEvent): string | undefined {
  const target = event.target as Element;
  const taken =
    event.defaultPrevented ||
    document.querySelector('dialog[open], .driver-active') ||
    target.closest(TYPED_IN) ||
    (event.key === 'Enter' && target.closest('button, a, summary, [role=button]')) ||
    (event.key in ARROWS && target.closest('input'));
  return taken ? undefined : chordOf(event);
}
