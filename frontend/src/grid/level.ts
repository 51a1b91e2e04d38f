/** One level of the grid: its cells, and the images in and beneath them. */

import type { GridLevel } from '../api/client';

const STATES = ['unrelated', 'matched', 'settled', 'not_detected', 'not_captioned'] as const;
export type State = (typeof STATES)[number];

/** A rectangle of cells. */
export interface Region {
  column: number;
  row: number;
  columns: number;
  rows: number;
}

export type Spot = Pick<Region, 'column' | 'row'>;

export interface Member {
  id: number;
  state: State;
  /** The sum of its open mismatches' severities. */
  score: number;
  cell: Cell;
}

export interface Cell extends Spot {
  /** The cell shows the first, and hides the others. */
  members: Member[];
  /** How many of the hidden ones are mismatched. */
  buried: number;
}

export function isMismatched({ state }: Pick<Member, 'state'>): boolean {
  return state === 'not_detected' || state === 'not_captioned';
}

export function faceOf(cell: Cell): Member {
  return cell.members[0] as Member;
}

export function holds(region: Region, { column, row }: Spot): boolean {
  const [across, down] = [column - region.column, row - region.row];
  return across >= 0 && across < region.columns && down >= 0 && down < region.rows;
}

/** The smallest region that holds these cells. */
export function spanning(spots: readonly Spot[]): Region {
  const [columns, rows] = [spots.map((spot) => spot.column), spots.map((spot) => spot.row)];
  const [column, row] = [Math.min(...columns), Math.min(...rows)];
  return {
    column,
    row,
    columns: Math.max(...columns) - column + 1,
    rows: Math.max(...rows) - row + 1,
  };
}

/** The corner of a selection that stays put while a cell in it moves: the farthest from it. */
export function anchorOf(selection: Region | undefined, cell: Spot): Spot {
  if (!selection || !holds(selection, cell)) return cell;
  const { column, row, columns, rows } = selection;
  return {
    column: 2 * (cell.column - column) < columns ? column + columns - 1 : column,
    row: 2 * (cell.row - row) < rows ? row + rows - 1 : row,
  };
}

export class Level {
  readonly columns: number;
  readonly rows: number;
  /** Along the rows. */
  readonly cells: Cell[];
  readonly members = new Map<number, Member>();
  readonly #numbered: (Cell | undefined)[] = [];

  constructor(readonly data: GridLevel) {
    const { columns, rows, images, cells, states, scores } = data;
    this.columns = columns;
    this.rows = rows;
    images.forEach((id, index) => {
      const number = cells[index] ?? 0;
      const spot = { column: number % columns, row: Math.floor(number / columns) };
      const cell = (this.#numbered[number] ??= { ...spot, members: [], buried: 0 });
      const member = { id, state: STATES[states[index] ?? 0], score: scores[index] ?? 0, cell };
      if (cell.members.length && isMismatched(member)) cell.buried += 1;
      cell.members.push(member);
      this.members.set(id, member);
    });
    this.cells = this.#numbered.filter((cell) => cell !== undefined);
  }

  get whole(): Region {
    return { column: 0, row: 0, columns: this.columns, rows: this.rows };
  }

  at(spot: Spot): Cell | undefined {
    if (holds(this.whole, spot)) return this.#numbered[spot.row * this.columns + spot.column];
  }

  /** The images of a region, hidden ones too: the mismatched from the worst on, then the others. */
  ranked(region = this.whole): Member[] {
    const rank = (member: Member) => STATES.indexOf(member.state);
    return this.cells
      .filter((cell) => holds(region, cell))
      .flatMap((cell) => cell.members)
      .sort((a, b) => b.score - a.score || rank(b) - rank(a));
  }

  /** From 0 to 1. One label's mismatch score is at most 1, and several labels' add up. */
  strength(member: Member): number {
    const full = this.data.label_ids?.length === 1 ? 1 : 2;
    return isMismatched(member) ? Math.min(member.score / full, 1) : 1;
  }

  /** What one step of zoom towards a cell shows. */
  around({ column, row }: Spot): Region {
    const part = (middle: number, all: number): [number, number] => {
      const size = Math.ceil(all / 3);
      return [Math.max(0, Math.min(middle - Math.floor(size / 2), all - size)), size];
    };
    const [[left, columns], [top, rows]] = [part(column, this.columns), part(row, this.rows)];
    return { column: left, row: top, columns, rows };
  }

  /** Whether zooming into a region would show something, and not just the same again. */
  opens(region: Region): boolean {
    const inside = this.cells.filter((cell) => holds(region, cell)).length;
    return inside > 0 && inside < this.cells.length;
  }
}
