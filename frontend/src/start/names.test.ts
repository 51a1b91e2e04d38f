import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesIn } from './names';

test('a list is split at commas and line breaks, without blanks and repeats', () => {
  expect(namesIn(' cat,, teddy bear\r\nCat ,teddybear')).toEqual(['cat', 'teddy bear']);
});

test('splitting what was split changes nothing', () => {
  const typed = fc.string({ unit: fc.constantFrom('a', 'A', 'b', ' ', ',', '\n') });
  fc.assert(
    fc.property(typed, (text) => {
      expect(namesIn(namesIn(text).join(','))).toEqual(namesIn(text));
    }),
    { seed: 0 },
  );
});
