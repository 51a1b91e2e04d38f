import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyOf } from '../review/marks';
import { isSearch } from '../shell/place';
import { cellAt, excerpt, inView, layOut, spanFor, stepped } from './layout';
import { exampleOf, filtered, questionOf } from './question';

const SHAPE = { narrowest: 150, ratio: 0.75, text: 40 };
const between = (min: number, max: number) => fc.integer({ min, max });

test('every cell in view fits the wall, is drawn and is asked for', () => {
  const sizes = [between(1, 3000), between(200, 2400), between(200, 1400)] as const;
  fc.assert(
    fc.property(...sizes, between(0, 100), (total, room, height, share) => {
      const layout = layOut(total, room, SHAPE);
      const top = (Math.max(layout.height - height, 0) * share) / 100;
      const view = inView(layout, top, height);
      const asked = spanFor(view, { offset: 0, limit: 60 });
      expect(spanFor(view, asked)).toBe(asked);
      for (let index = 0; index < total; index++) {
        const { x, y } = cellAt(layout, index);
        if (y + layout.step < top || y > top + height) continue;
        expect(x + layout.width).toBeLessThan(room);
        for (const { offset, limit } of [view, asked])
          expect(index >= offset && index < offset + limit).toBe(true);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('keys move by cells, rows and pages, and stop at the ends', () => {
  const layout = layOut(10, 700, SHAPE);
  const keys = ['ArrowRight', 'ArrowUp', 'ArrowDown', 'PageDown', 'Home', 'End', 'x'];
  expect(keys.map((key) => stepped(layout, 2, key, 600))).toEqual([3, 2, 6, 9, 0, 9, undefined]);
});

test('a long caption starts at a word shortly before its match', () => {
  const match = { text: 'dog', marked: true };
  const text = 'On a sunny afternoon by the old harbour wall sits a ';
  expect(excerpt([{ text, marked: false }, match])[0]?.text).toBe('…old harbour wall sits a ');
  expect(excerpt([match])).toEqual([match]);
});

test('a label alone lists its images, until it is lifted', () => {
  const listing = filtered({}, { label: 3 });
  expect(isSearch(listing)).toBe(true);
  expect(questionOf(listing)).toEqual({ by: 'captions', label: 3 });
  expect(isSearch({ ...listing, ...filtered(listing, { label: undefined }) })).toBe(false);
  expect(filtered({ q: 'dog', state: 'gold' }, { label: 3 })).toEqual({ label: 3, state: 'gold' });
});

test('a selected box becomes the example, and unknown filters are left out', () => {
  const box = keyOf({ label_id: 7, box: [0, 1.6, 30.2, 40] });
  expect([box, `${box}_1`, 'none'].map((key) => exampleOf({ image: 5, box: key }))).toEqual([
    '5_0_2_30_40',
    '5_0_2_30_40',
    undefined,
  ]);
  expect(questionOf({ by: 'box', q: 'a', kind: 'toString' })).toEqual({ by: 'captions', q: 'a' });
});
