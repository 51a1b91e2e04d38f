import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPlace, parsePlace, SCREENS, screenOf } from './place';

test('a place survives the URL', () => {
  const places = fc.record(
    {
      project: fc.string({ unit: 'grapheme', minLength: 1 }),
      screen: fc.constantFrom(...SCREENS),
      row: fc.string({ minLength: 1 }),
      q: fc.string({ unit: 'grapheme', minLength: 1 }),
      threshold: fc.nat(100).map((steps) => steps / 100),
      label: fc.nat(1e6),
      image: fc.nat(1e6),
      box: fc.string({ minLength: 1 }),
      confidence: fc.nat(20).map((steps) => steps / 20),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(places, (place) => {
      expect(parsePlace(formatPlace(place))).toEqual(place);
    }),
    { seed: 1 },
  );
});

test('what is not a number is left out', () => {
  expect(parsePlace('?image=3x&label=-1&confidence=7&project=')).toEqual({});
});

test.each([
  ['', true, 'overview'],
  ['', false, 'review'],
  ['?image=3', true, 'review'],
  ['?image=3&screen=overview', true, 'overview'],
  ['?screen=elsewhere', true, 'overview'],
])('%s with a round (%s) opens %s', (search, trained, screen) => {
  expect(screenOf(parsePlace(search), trained)).toBe(screen);
});
