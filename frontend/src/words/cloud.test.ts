import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SIZES, sizeWords } from './cloud';

const measure = (word: string, size: number) => 0.6 * size * word.length;
const words = (maxLength: number) =>
  fc.array(
    fc.record({
      word: fc.string({ minLength: 1, maxLength }),
      contribution: fc.double({ min: 0.03, max: 1, noNaN: true }),
    }),
    { minLength: 1, maxLength: 20 },
  );

test('every word is legible, and fits the width', () => {
  fc.assert(
    fc.property(words(200), fc.integer({ min: 100, max: 600 }), (given, width) => {
      const sized = sizeWords(given, width, measure);
      expect(sized).toHaveLength(given.length);
      for (const word of sized) {
        expect(word.size).toBeGreaterThanOrEqual(SIZES[0]);
        expect(word.width).toBeLessThan(width);
      }
    }),
    { seed: 1 },
  );
});

test('a larger contribution never gets a smaller word', () => {
  fc.assert(
    fc.property(words(10), (given) => {
      const sizes = sizeWords(given, 300, measure).map((word) => word.size);
      expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
      expect(sizes[0]).toBeGreaterThan(1.5 * SIZES[0]);
    }),
    { seed: 1 },
  );
});
