/** The keys of the review screen. The help lists this same table. */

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
    update: { keys: ['Shift+U'], does: 'Update the detector' },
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
    help: { keys: ['?'], does: 'List the keys' },
  },
  Edit: {
    draw: { keys: ['N'], does: 'Draw a new box' },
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

type Press = Pick<KeyboardEvent, 'key' | 'shiftKey' | 'altKey' | 'ctrlKey' | 'metaKey'>;

export const ARROWS: Record<string, { sign: string; x: number; y: number }> = {
  ArrowLeft: { sign: '←', x: -1, y: 0 },
  ArrowRight: { sign: '→', x: 1, y: 0 },
  ArrowUp: { sign: '↑', x: 0, y: -1 },
  ArrowDown: { sign: '↓', x: 0, y: 1 },
};

export function commandFor(press: Press): Command | undefined {
  const chord = chordOf(press);
  const commands = Object.values(KEYS).flatMap((group) =>
    Object.entries<{ keys: readonly string[] }>(group),
  );
  return commands.find(([, { keys }]) => keys.includes(chord))?.[0] as Command | undefined;
}

function chordOf({ key, shiftKey, altKey, ctrlKey, metaKey }: Press): string {
  // Keyboards differ in whether a sign needs Shift, Option or AltGr (which is Ctrl with Alt).
  if (/^[^a-z]$/i.test(key) && !metaKey && (altKey || !ctrlKey)) return key;
  const arrow = ARROWS[key];
  const name = arrow ? (shiftKey ? 'Arrows' : arrow.sign) : key.replace(/^.$/, key.toUpperCase());
  const held = [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift'];
  return [...held.filter(Boolean), name].join('+');
}

/** The command of a key press, unless a dialog or the focused control needs that key. */
export function commandOf(event: KeyboardEvent): Command | undefined {
  const target = event.target as Element;
  const taken =
    event.defaultPrevented ||
    document.querySelector('dialog[open]') ||
    (event.key === 'Enter' && target.closest('button, a')) ||
    (event.key in ARROWS && target.closest('input'));
  return taken ? undefined : commandFor(event);
}
