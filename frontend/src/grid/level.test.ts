import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Box, contains, overlap } from '../editor/geometry';
import { placeCallouts, snug } from './callouts';
import { boxOf, frameOf, passage, spotAt } from './frame';
import { type Cell, holds, isMismatched, Level } from './level';
import { formatTrail, parseTrail } from './trail';

fc.configureGlobal({ seed: 1, numRuns: 40 });

/** Each image is its cell, its state and its score. Its id is its position, unless given. */
function levelOf(columns: number, rows: number, images: number[][], ids?: number[]): Level {
  const column = (index: number) => images.map((image) => image[index] ?? 0);
  return new Level({
    ...{ key: '', zoom: '', sizes: [images.length], label_ids: null, columns, rows },
    images: ids ?? [...images.keys()],
    cells: column(0),
    states: column(1) as 0[],
    scores: column(2),
  });
}

const side = fc.integer({ min: 1, max: 40 });
const levels = fc.tuple(side, side, fc.nat(999)).map(([columns, rows, seed]) => {
  const images = Array.from({ length: columns * rows }, (_, cell) => {
    const chance = ((cell + 1) * (seed + 7919)) % 101;
    return chance < 40 ? [cell, 3 + (cell % 2), 1 + chance] : [cell, cell % 3, 0];
  });
  return levelOf(columns, rows, images);
});
const stages = fc.record({
  width: fc.integer({ min: 400, max: 1900 }),
  height: fc.integer({ min: 300, max: 1100 }),
});

describe('a level', () => {
  const level = levelOf(2, 2, [
    [0, 1],
    [1, 3, 0.5],
    [2, 0],
    [0, 4, 0.9],
    [0, 2],
    [2, 3, 0.7],
  ]);

  it('counts the mismatches beneath each cell', () => {
    expect(level.cells.map((cell) => cell.buried)).toEqual([1, 0, 1]);
    expect(level.at({ column: 2, row: 0 })).toBeUndefined();
  });

  it('ranks hidden images too, the worst first', () => {
    expect(level.ranked().map(({ id }) => id)).toEqual([3, 5, 1, 4, 0, 2]);
    const top = { column: 0, row: 0, columns: 2, rows: 1 };
    expect(level.ranked(top).map(({ id }) => id)).toEqual([3, 1, 4, 0]);
  });

  it('opens neither an empty region nor itself', () => {
    expect(level.opens({ column: 1, row: 1, columns: 1, rows: 1 })).toBe(false);
    expect(level.opens(level.whole)).toBe(false);
  });

  it('finds every cell where it is drawn, and can zoom towards it', () =>
    fc.assert(
      fc.property(levels, stages, fc.nat(), (level, stage, pick) => {
        const frame = frameOf(level, stage);
        const cell = level.cells[pick % level.cells.length] as Cell;
        const [x0, y0, x1, y1] = boxOf(frame, cell);
        expect(level.at(spotAt(frame, { x: x0, y: y1 - 0.5 }))).toBe(cell);
        expect(x0 >= 0 && y0 >= 0 && x1 <= stage.width && y1 <= stage.height).toBe(true);
        expect(holds(level.around(cell), cell)).toBe(true);
        expect(level.opens(level.around(cell))).toBe(level.cells.length > 1);
      }),
    ));
});

it('shows the worst images first, on the stage, clear of each other and of their cells', () =>
  fc.assert(
    fc.property(levels, stages, (level, stage) => {
      const frame = frameOf(level, stage);
      fc.pre(frame.side < 40);
      const callouts = placeCallouts({ level, frame }, stage);
      const scores = callouts.map(({ member }) => member.score);
      expect(scores[0]).toBe(level.ranked().find(isMismatched)?.score);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      for (const one of callouts) {
        const { box } = one;
        const area = (box[2] - box[0]) * (box[3] - box[1]);
        expect(overlap(box, [0, 0, stage.width, stage.height])).toBe(area);
        expect(contains(snug(one, { width: 100, height: 900 }), one.line[1])).toBe(true);
        const others = callouts.filter((other) => other !== one).map((other) => other.box);
        const cells = callouts.map(({ member }) => boxOf(frame, member.cell));
        expect([...others, ...cells].filter((taken) => overlap(box, taken))).toEqual([]);
      }
    }),
  ));

it('moves each image between the cell that held it and its own, in and out', () => {
  const stage = { width: 424, height: 224 };
  const sceneOf = (level: Level) => ({ level, frame: frameOf(level, stage) });
  const wide = sceneOf(levelOf(2, 1, [[0], [1], [1]]));
  const close = sceneOf(levelOf(1, 2, [[0], [1]], [1, 2]));
  const hidden = close.level.cells[1] as Cell;
  const host: Box = [212, 12, 412, 212];
  const own: Box = [162, 112, 262, 212];
  const ends = (layersAt: ReturnType<typeof passage>) =>
    [0, 1].map((moment) => layersAt?.(moment)[1]?.place(hidden));
  expect(ends(passage(wide, close))).toEqual([host, own]);
  expect(ends(passage(close, wide))).toEqual([own, host]);
  expect(passage(wide, sceneOf(levelOf(1, 1, [[0]], [9])))).toBeUndefined();
});

it('reads back any trail, and drops nonsense', () => {
  const region = fc.record({ column: fc.nat(60), row: fc.nat(60), columns: side, rows: side });
  const trails = fc.record({
    steps: fc.array(region),
    selection: fc.option(region, { nil: undefined }),
  });
  fc.assert(
    fc.property(trails, (trail) => void expect(parseTrail(formatTrail(trail))).toEqual(trail)),
  );
  expect(parseTrail('1.2.3.4_x-1.1.0.1')).toEqual({ steps: [] });
});
