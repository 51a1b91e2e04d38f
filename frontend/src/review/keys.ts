/** The keys of the review screen. The help lists this same table. */

import { chordOf, freeChord, type Key, type Press, useKeys } from '../ui/keys.svelte';

export const KEYS = {
  Decide: {
    confirm: { keys: ['C', 'Enter'], does: 'Confirm the box' },
    reject: { keys: ['X', 'Delete', 'Backspace'], does: 'Reject the box' },
    relabel: { keys: ['L'], does: 'Relabel the box' },
    absent: { keys: ['A'], does: 'The label is absent' },
    present: { keys: ['P'], does: 'The label is present' },
    complete: { keys: ['M'], does: 'Mark the image complete' },
    undo: { keys: ['Z', 'Ctrl+Z'], does: 'Undo' },
    redo: { keys: ['Shift+Z', 'Ctrl+Shift+Z', 'Ctrl+Y'], does: 'Redo' },
  },
  'Get around': {
    nextImage: { keys: ['J', '→'], does: 'Next image' },
    previousImage: { keys: ['K', '←'], does: 'Previous image' },
    nextBox: { keys: ['↓'], does: 'Next box' },
    previousBox: { keys: ['↑'], does: 'Previous box' },
    filter: { keys: ['F'], does: 'Filter by label' },
    lower: { keys: ['['], does: 'Show more detections' },
    raise: { keys: [']'], does: 'Show fewer detections' },
    escape: { keys: ['Escape'], does: 'Cancel, or select nothing' },
  },
  Edit: {
    draw: { keys: ['N'], does: 'Draw a new box' },
    snap: { keys: ['B'], does: 'Snap the box tight' },
    snapping: { keys: ['Shift+B'], does: 'Snap every click and new box' },
    move: { keys: ['Shift+Arrows'], does: 'Move the box' },
    resize: { keys: ['Alt+Shift+Arrows'], does: 'Resize the box' },
  },
  View: {
    zoomIn: { keys: ['+', '='], does: 'Zoom in' },
    zoomOut: { keys: ['-'], does: 'Zoom out' },
    fit: { keys: ['0'], does: 'Fit the image' },
    hide: { keys: ['H'], does: 'Hide or show the boxes' },
  },
} as const;

export type Command = {
  [Group in keyof typeof KEYS]: keyof (typeof KEYS)[Group];
}[keyof typeof KEYS];

export function commandFor(press: Press): Command | undefined {
  const chord = chordOf(press);
  const commands = Object.values(KEYS).flatMap((group) =>
    Object.entries<{ keys: readonly string[] }>(group),
  );
  return commands.find(([, { keys }]) => keys.includes(chord))?.[0] as Command | undefined;
}

/** The command of a key press, unless a dialog or the focused control needs that key. */
export function commandOf(event: KeyboardEvent): Command | undefined {
  return freeChord(event) ? commandFor(event) : undefined;
}

/** Put these keys, but for those left out, in the `?` list while the calling component is mounted. */
export function listKeys(...leftOut: Command[]): void {
  for (const [title, commands] of Object.entries(KEYS)) {
    const kept = Object.entries<Key>(commands).filter(
      ([name]) => !leftOut.includes(name as Command),
    );
    useKeys(
      title,
      kept.map(([, key]) => key),
    );
  }
}
