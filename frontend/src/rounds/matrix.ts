/** The confusion matrix's cells, and a cell's form in the address. */

import type { Axis, Diagnosis } from './types';

export interface Cell {
  true: Axis;
  found: Axis;
}

export const keyOf = (cell: Cell) => `${cell.true}:${cell.found}`;

export function parseCell(key = ''): Cell | undefined {
  const [, row, column] = /^(\d{1,9}|none|other):(\d{1,9}|none|other)$/.exec(key) ?? [];
  const axis = (word: string) => (word === 'none' || word === 'other' ? word : Number(word));
  return row && column ? { true: axis(row), found: axis(column) } : undefined;
}

/** Row by row. `strength` runs from 0 to 1 with the logarithm of the count. */
export function layOutMatrix({ axis, cells }: Pick<Diagnosis, 'axis' | 'cells'>) {
  const counts = new Map(cells.map((cell) => [keyOf(cell), cell.count]));
  const most = Math.max(1, ...counts.values());
  return axis.map((row) => ({
    axis: row,
    cells: axis.map((found) => {
      const key = keyOf({ true: row, found });
      const count = counts.get(key) ?? 0;
      const strength = Math.log1p(count) / Math.log1p(most);
      return { key, true: row, found, count, strength, right: row === found };
    }),
  }));
}

export function describe(cell: Cell, labelName: (id: number) => string): string {
  const name = (axis: Axis) => (typeof axis === 'number' ? labelName(axis) : 'another label');
  if (cell.true === 'none') return `${name(cell.found)}, detected where no true box fits`;
  if (cell.found === 'none') return `${name(cell.true)}, not detected`;
  if (cell.true === cell.found) return `${name(cell.true)}, found`;
  return `${name(cell.true)}, taken for ${name(cell.found)}`;
}
