import fc from 'fast-check';
import { render } from 'svelte/server';
import { expect, test } from 'vitest';
import type { Box } from '../editor/geometry';
import { frameOf } from './frame';
import { layOutHistory } from './history';
import { layOutLosses } from './losses';
import { keyOf, layOutMatrix, parseCell } from './matrix';
import { regionAround } from './region';
import { arrange, changeScale } from './table';
import { layOutTuning } from './tuning';
import TuningPanel from './TuningPanel.svelte';
import type { Detail, Entry, LabelResult } from './types';
import { causes, headline, movers } from './verdict';

const SEEDED = { seed: 1 };
const percent = fc.integer({ min: 0, max: 1000 }).map((tenths) => tenths / 10);
const entry = (number: number, more: Partial<Entry> = {}) =>
  ({ number, base: number - 1 || null, test_set: 1, map50: 40, decisions: 0, ...more }) as Entry;
const label = (name: string, change: number | null, change_interval: number[] | null = null) =>
  ({ name, change, change_interval }) as LabelResult;

test('a round is joined to its base, unless their test boxes differ or one has no score', () => {
  const entries = [
    entry(1, { map50: null }),
    entry(2),
    entry(3),
    entry(4, { base: 2 }),
    entry(5, { test_set: 2 }),
    entry(6, { test_set: 2 }),
  ];
  const { links } = layOutHistory(entries, 'number');
  expect(links.map(({ from, to }) => `${from.number}-${to.number}`)).toEqual(['2-3', '2-4', '5-6']);
});

test('every round and its interval lie inside the chart', () => {
  const rounds = fc.array(fc.tuple(percent, percent, fc.nat(5000)), { minLength: 1 });
  const property = fc.property(rounds, fc.integer({ min: 0, max: 900 }), (given, width) => {
    const entries = given.map(([map50, end, decisions], n) =>
      entry(n + 1, { map50, decisions, interval: [Math.min(map50, end), Math.max(map50, end)] }),
    );
    const { points, axes } = layOutHistory(entries, 'decisions');
    const { x, y, xTicks, left, right, top, bottom } = frameOf(axes, width, 120);
    const within = (value: number, low: number, high: number) =>
      value > low - 1e-6 && value < high + 1e-6;
    return (
      xTicks.every(Number.isInteger) &&
      points.every(
        (point) =>
          within(x(point.decisions), left, right) &&
          point.interval?.every((end) => within(y(end), top, bottom)),
      )
    );
  });
  fc.assert(property, SEEDED);
});

test('labels sort both ways with the missing values last, and changes fit their column', () => {
  const property = fc.property(fc.array(fc.option(percent)), fc.boolean(), (given, descending) => {
    const labels = given.map((value, n) => label(`${n}`, value === null ? null : value - 50));
    const known = labels.flatMap(({ change }) => (change === null ? [] : [change]));
    known.sort((a, b) => (descending ? b - a : a - b));
    const sorted = arrange(labels, '', { by: 'change', descending }).map(({ change }) => change);
    expect(sorted).toEqual([...known, ...Array(labels.length - known.length).fill(null)]);
    const place = changeScale(labels);
    expect([place(-1e3), place(0), place(1e3)]).toEqual([0, 50, 100]);
    expect(known.every((change) => Math.abs(place(change) - 50) < 45)).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test('only a change whose interval leaves out zero is called one', () => {
  const labels = [
    label('a', 9, [-1, 20]),
    label('b', 2, [1, 3]),
    label('c', 5, [1, 9]),
    label('d', 30),
  ];
  expect(movers(labels, 'better').map(({ name }) => name)).toEqual(['c', 'b']);
  const said = (change: number | null, change_interval: number[] | null) =>
    headline(entry(2, { change, change_interval }) as Detail);
  expect(said(3, [0, 6])).toBe('No clear change from round 1');
  expect(said(-3, [-6, -1])).toBe('Worse than round 1');
  expect(said(null, null)).toMatch(/^Not comparable/);
});

test('the causes name only what differs from the base', () => {
  const round = {
    ...entry(2, { parent: 1 }),
    new_decisions: { add: 1, confirm: 4 },
    new_word_decisions: { mute: 2 },
    settings: [
      { name: 'alpha1', value: 0.3, before: 0 },
      { name: 'seed', value: 0, before: null },
    ],
    run: { images: { train: 9 }, silver_boxes: 1200, propagated_boxes: 0 },
    base_run: { images: { train: 9 }, silver_boxes: 1000 },
  } as unknown as Detail;
  expect(causes(round)).toEqual([
    '5 new decisions: 4 confirm, 1 add',
    '2 words muted',
    'alpha1 from 0 to 0.3',
    '1,200 silver boxes (+200)',
  ]);
});

test('the matrix has a cell for every pair, which the address can name', () => {
  const cells = [
    { true: 7, found: 7, count: 99 },
    { true: 'none' as const, found: 7, count: 9 },
  ];
  const laid = layOutMatrix({ axis: [7, 'none'], cells }).flatMap((row) => row.cells);
  expect(laid.map(({ count }) => count)).toEqual([99, 0, 9, 0]);
  expect(laid[2]?.strength).toBeCloseTo(0.5);
  for (const cell of laid) expect(cell).toMatchObject(parseCell(keyOf(cell)) ?? { parsed: true });
  expect(['', '7', '7:x', '-1:7'].map(parseCell)).toEqual(Array(4).fill(undefined));
});

test('phases follow each other, and a term that one lacks has no line there', () => {
  const [box, robust] = layOutLosses([
    { phase: 'teacher', steps: [5, 10], terms: { box: [2, 1] }, final: { box: 1 } },
    {
      phase: 'student',
      steps: [2, 4],
      terms: { box: [1, 0.5], robust: [null, 3] },
      final: { box: 0.5 },
    },
  ]);
  expect([box?.points.map(({ at }) => at), box?.final]).toEqual([[5, 10, 12, 14], 0.5]);
  expect(robust?.lines.map(({ points }) => points.length)).toEqual([0, 1]);
});

test('a region holds its boxes and stays inside the image', () => {
  const ends = (size: number) =>
    fc.tuple(fc.nat(size), fc.nat(size)).map((two) => two.sort((a, b) => a - b));
  const box = fc.tuple(ends(640), ends(200)).map(([x, y]): Box => [x[0], y[0], x[1], y[1]]);
  const property = fc.property(fc.array(box, { minLength: 1, maxLength: 3 }), (boxes) => {
    const [x, y, wide, high] = regionAround(boxes, 640, 200, 1);
    const holds = ([x0, y0, x1, y1]: Box) => x <= x0 && y <= y0 && x1 <= x + wide && y1 <= y + high;
    return Math.min(x, y) >= 0 && x + wide <= 640 && y + high <= 200 && boxes.every(holds);
  });
  fc.assert(property, SEEDED);
});

test('a tuning curve runs through the values in order, and marks the chosen one', () => {
  const points = [1, 0, 0.1].map((value) => ({ value, score: 30 + value, error: 2 }));
  const curve = { setting: 'alpha1' as const, chosen: 1, before: 0.1, points };
  const { marks, axes } = layOutTuning(curve);
  expect(marks.map(({ value, before }) => [value, before])).toEqual([
    [0, false],
    [0.1, true],
    [1, false],
  ]);
  expect(axes.y).toEqual([28, 33]);
  const tuning = { round: 2, created_at: '', images: 23, curves: [curve] };
  const { body } = render(TuningPanel, { props: { tuning, busy: false, ontune: () => {} } });
  expect(body.match(/(?<=aria-label="Caption weight α1 )[^"]*/g)).toEqual([
    '0: 30.0',
    '0.1: 30.1',
    '1: 31.0, chosen',
  ]);
  expect(body).toContain('0.1 → 1');
});
