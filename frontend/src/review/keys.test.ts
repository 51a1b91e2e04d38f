import { expect, test } from 'vitest';
import { commandFor } from './keys';

const NONE = { shiftKey: false, altKey: false, ctrlKey: false, metaKey: false };

test.each([
  ['c', {}, 'confirm'],
  ['C', {}, 'confirm'], // Caps Lock
  ['c', { ctrlKey: true }, undefined], // The browser's own keys stay its own.
  ['0', { metaKey: true }, undefined],
  ['-', { ctrlKey: true }, undefined],
  ['ArrowLeft', { altKey: true }, undefined],
  ['z', { metaKey: true }, 'undo'],
  ['z', { metaKey: true, shiftKey: true }, 'redo'],
  ['+', { shiftKey: true }, 'zoomIn'],
  ['[', { ctrlKey: true, altKey: true }, 'lower'], // AltGr
  ['ArrowUp', { shiftKey: true }, 'move'],
  ['$', {}, undefined],
])('%s with %o is %s', (key, held, command) => {
  expect(commandFor({ ...NONE, ...held, key })).toBe(command);
});
