/** Where a level's cells are on the screen, at rest and between two levels. */

import { type Box, clamp, type Point, type Size } from '../editor/geometry';
import { type Cell, faceOf, type Level, type Region, spanning, type Spot } from './level';

const MARGIN = 12;
const LARGEST_CELL = 480;
/** From this many pixels a side, a cell shows its picture. */
export const PICTURE_CELL = 40;

/** The first cell's corner, and a cell's side. */
export interface Frame extends Point {
  side: number;
}

/** Square cells, as large as fit, in the middle of the stage. */
export function frameOf(grid: Pick<Region, 'columns' | 'rows'>, { width, height }: Size): Frame {
  const room = Math.min((width - 2 * MARGIN) / grid.columns, (height - 2 * MARGIN) / grid.rows);
  const side = clamp(Math.floor(room), 1, LARGEST_CELL);
  const [x, y] = [(width - side * grid.columns) / 2, (height - side * grid.rows) / 2];
  return { x: Math.round(x), y: Math.round(y), side };
}

export function boxOf({ x, y, side }: Frame, region: Spot & Partial<Region>): Box {
  const { column, row, columns = 1, rows = 1 } = region;
  const [left, top] = [x + column * side, y + row * side];
  return [left, top, left + columns * side, top + rows * side];
}

/** It may lie outside the grid. */
export function spotAt({ x, y, side }: Frame, point: Point): Spot {
  return { column: Math.floor((point.x - x) / side), row: Math.floor((point.y - y) / side) };
}

export interface Scene {
  level: Level;
  frame: Frame;
}

/** A scene's cells in one moment of a zoom. */
export interface Layer extends Scene {
  opacity: number;
  place: (cell: Cell) => Box;
}

function between(from: Box, to: Box, share: number): Box {
  const mix = (side: 0 | 1 | 2 | 3) => from[side] + (to[side] - from[side]) * share;
  return [mix(0), mix(1), mix(2), mix(3)];
}

/**
 * The layers at each moment, from 0 to 1, of a change of level. The wider level is magnified and
 * fades, while each cell of the closer one travels from the cell that held its image.
 */
export function passage(from: Scene, to: Scene): ((moment: number) => Layer[]) | undefined {
  const inwards = to.level.members.size <= from.level.members.size;
  const [wide, close] = inwards ? [from, to] : [to, from];
  const hostOf = (cell: Cell) => wide.level.members.get(faceOf(cell).id)?.cell;
  const hosts = close.level.cells.map(hostOf).filter((cell) => cell !== undefined);
  if (!hosts.length) return undefined;
  const region = boxOf(wide.frame, spanning(hosts));
  const target = boxOf(close.frame, close.level.whole);

  return (moment) => {
    const depth = inwards ? moment : 1 - moment;
    const [left, top, right, bottom] = between(region, target, depth);
    const x = (at: number) => left + ((at - region[0]) * (right - left)) / (region[2] - region[0]);
    const y = (at: number) => top + ((at - region[1]) * (bottom - top)) / (region[3] - region[1]);
    const magnified = (cell: Cell): Box => {
      const [x0, y0, x1, y1] = boxOf(wide.frame, cell);
      return [x(x0), y(y0), x(x1), y(y1)];
    };
    const travelling = (cell: Cell) => {
      const [own, host] = [boxOf(close.frame, cell), hostOf(cell)];
      return host ? between(boxOf(wide.frame, host), own, depth) : own;
    };
    return [
      { ...wide, opacity: Math.max(0, 1 - 1.5 * depth), place: magnified },
      { ...close, opacity: Math.min(1, 4 * depth), place: travelling },
    ];
  };
}
