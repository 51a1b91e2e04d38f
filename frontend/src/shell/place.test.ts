import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPlace, parsePlace } from './place';

test('a place survives the URL', () => {
  const places = fc.record(
    {
      project: fc.string({ unit: 'grapheme', minLength: 1 }),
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
