import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as geometry from './geometry';
import { type Box, HANDLES } from './geometry';
import { dragged, type Grip, gripAt, isMeant } from './gesture';
import { placeTags, TAG_HEIGHT } from './tags';

fc.configureGlobal({ seed: 1 });

const IMAGE = { width: 640, height: 480 };
const between = (min: number, max: number) =>
  fc.integer({ min: min * 10, max: max * 10 }).map((tenths) => tenths / 10);
const anywhere = fc.record({ x: between(-900, 900), y: between(-900, 900) });
const boxes = fc
  .tuple(between(0, 539), between(0, 379), between(1, 100), between(1, 100))
  .map(([x, y, width, height]): Box => [x, y, x + width, y + height]);

test('IoU of boxes worked out by hand', () => {
  expect(geometry.iou([0, 0, 2, 2], [1, 1, 3, 3])).toBeCloseTo(1 / 7);
  expect(geometry.iou([0, 0, 1, 1], [2, 2, 3, 3])).toBe(0);
  expect(geometry.iou([1, 1, 1, 1], [1, 1, 1, 1])).toBe(0);
});

test('a fitted image is centred and keeps its aspect ratio', () => {
  const view = geometry.fit({ width: 100, height: 200 }, { width: 1000, height: 420 }, 10);
  expect(geometry.toScreen([0, 0, 100, 200], view)).toEqual([400, 10, 600, 410]);
  expect(geometry.toImage({ x: 500, y: 210 }, view)).toEqual({ x: 50, y: 100 });
});

test('no drag gives a box that is inside out or outside the image', () => {
  const grips = fc.constantFrom<Grip>(...HANDLES, 'move', 'draw');
  fc.assert(
    fc.property(grips, boxes, anywhere, anywhere, (grip, box, from, to) => {
      const [x0, y0, x1, y1] = dragged(grip, box, from, to, IMAGE);
      return 0 <= x0 && x0 <= x1 && x1 <= 640 && 0 <= y0 && y0 <= y1 && y1 <= 480;
    }),
  );
});

test('a moved box keeps its size', () => {
  fc.assert(
    fc.property(boxes, anywhere, (box, by) => {
      const { width, height } = geometry.sizeOf(geometry.moved(box, by, IMAGE));
      expect(width).toBeCloseTo(box[2] - box[0]);
      expect(height).toBeCloseTo(box[3] - box[1]);
    }),
  );
});

test('a handle moves only its own sides, and may turn the box over', () => {
  const box: Box = [10, 20, 30, 40];
  expect(geometry.resized(box, 'ne', { x: 5, y: 5 }, IMAGE)).toEqual([10, 25, 35, 40]);
  expect(geometry.resized(box, 'w', { x: 50, y: 9 }, IMAGE)).toEqual([30, 20, 60, 40]);
});

test('however small a box is, each handle and its middle can be taken hold of', () => {
  fc.assert(
    fc.property(boxes, (box) => {
      for (const handle of HANDLES)
        expect(gripAt(box, geometry.handlePoint(box, handle), 8)).toBe(handle);
      const middle = { x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2 };
      expect(gripAt(box, middle, 8)).toBe('move');
      expect(gripAt(box, { ...middle, x: box[2] + 9 }, 8)).toBe('draw');
    }),
  );
});

test('a click picks the box inside another', () => {
  const items: { box: Box }[] = [{ box: [0, 0, 99, 99] }, { box: [10, 10, 20, 20] }];
  expect(geometry.smallestAt(items, { x: 15, y: 15 })).toBe(items[1]);
  expect(geometry.smallestAt(items, { x: 50, y: 50 })).toBe(items[0]);
});

test('a sliver is a slip of the hand, unless the view is zoomed in', () => {
  expect(isMeant([0, 0, 50, 2], 1)).toBe(false);
  expect(isMeant([0, 0, 50, 2], 8)).toBe(true);
});

test('tags touch their boxes, stay in the frame and never cover each other', () => {
  const requests = fc.array(fc.record({ box: boxes, width: between(20, 260) }), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  fc.assert(
    fc.property(requests, (wanted) => {
      const places = placeTags(wanted, IMAGE);
      expect(places[0]).toBeDefined();
      wanted.forEach(({ box: [x0, y0, x1, y1], width }, index) => {
        const place = places[index];
        if (!place) return;
        expect(geometry.overlap(place, [0, 0, 640, 480])).toBeCloseTo(width * TAG_HEIGHT);
        expect(geometry.overlap(place, [x0 - 1, y0 - 1, x1 + 1, y1 + 1])).toBeGreaterThan(0);
        expect(places.filter((other) => other && geometry.overlap(place, other))).toEqual([place]);
      });
    }),
  );
});
