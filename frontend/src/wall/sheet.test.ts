import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Question } from '../api/client';
import type { Box } from '../editor/geometry';
import { actOn, extended, layOutSheet, tally } from './sheet';

const seeded = { seed: 4 };
const question = (id: number, box: Box) =>
  ({ image: { id }, detection: { label_id: 1, box, confidence: 0.9 } }) as Question;

test('a sheet has cells that can be judged, and three sheets fit one request', () => {
  const sizes = [fc.integer({ min: 600, max: 3800 }), fc.integer({ min: 300, max: 2100 })] as const;
  const fits = fc.property(...sizes, (width, height) => {
    const { rows, columns, capacity } = layOutSheet(width, height);
    expect(Math.min(width / columns, height / rows)).toBeGreaterThan(110);
    expect(capacity).toBe(rows * columns);
    expect(3 * capacity).toBeLessThanOrEqual(200);
  });
  fc.assert(fits, seeded);
  expect(layOutSheet(0, 0).capacity).toBe(0);
});

test('listed crops keep their places, and an object is listed once', () => {
  const [first, second] = [question(1, [0, 0, 10, 10]), question(2, [0, 0, 10, 10])];
  const beside = question(1, [20, 0, 30, 10]);
  const more = [beside, question(2, [0, 0, 10, 10]), question(1, [1, 0, 10, 10])];
  expect(extended([first, second], more)).toEqual([first, second, beside]);
});

test('objections become decisions, even for the label 0', () => {
  const crop = question(1, [0, 0, 10, 10]);
  const acts = [actOn(crop), actOn(crop), actOn(crop, 'wrong'), actOn(crop, 0)];
  expect(acts[3]?.after).toEqual({ label_id: 0, box: [0, 0, 10, 10] });
  expect(tally(acts)).toBe('2 accepted, 1 rejected, 1 relabelled');
});
