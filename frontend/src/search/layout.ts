/** A wall of equal cells, of which only those in view are drawn and asked for. */

import { clamp } from '../editor/geometry';
import type { Hit } from './question';

export const GAP = 12;
/** The most results that the server gives at once. */
const LONGEST = 240;
const LEAD_IN = 28;

export interface Shape {
  narrowest: number;
  /** The picture's height over its width. */
  ratio: number;
  /** The height of the text below it. */
  text: number;
}

export interface Span {
  offset: number;
  limit: number;
}

export type Layout = ReturnType<typeof layOut>;

export function layOut(total: number, room: number, shape: Shape) {
  // Cells grow with the room, so that a large screen shows larger pictures, not only more.
  const narrowest = shape.narrowest * Math.max(Math.sqrt(room / 700), 1);
  const columns = Math.max(Math.floor((room - GAP) / (narrowest + GAP)), 1);
  const width = Math.max((room - GAP) / columns - GAP, 0);
  const picture = Math.round(width * shape.ratio);
  const step = picture + shape.text + GAP;
  return { total, columns, width, picture, step, height: Math.ceil(total / columns) * step + GAP };
}

export function cellAt({ columns, width, step }: Layout, index: number) {
  return {
    x: GAP + (index % columns) * (width + GAP),
    y: GAP + Math.floor(index / columns) * step,
  };
}

/** The cells in view, and a row more on each side. */
export function inView({ total, columns, step }: Layout, top: number, height: number): Span {
  const offset = clamp((Math.floor(top / step) - 1) * columns, 0, total);
  const end = clamp((Math.ceil((top + height) / step) + 1) * columns, offset, total);
  return { offset, limit: end - offset };
}

/** What to ask for: the same as before while that covers the view, else the view and its margins. */
export function spanFor(view: Span, held: Span): Span {
  if (view.offset >= held.offset && view.offset + view.limit <= held.offset + held.limit)
    return held;
  const margin = clamp(Math.floor((LONGEST - view.limit) / 2), 0, 24);
  const limit = clamp(view.limit + 2 * margin, 1, LONGEST);
  return { offset: Math.max(view.offset - margin, 0), limit };
}

/** The cell to which a key leads, if it is one of the wall's. */
export function stepped({ total, columns, step }: Layout, at: number, key: string, height: number) {
  const page = Math.max(Math.floor(height / step), 1) * columns;
  const moves: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: at < columns ? 0 : -columns,
    ArrowDown: columns,
    PageUp: -page,
    PageDown: page,
    Home: -total,
    End: total,
  };
  const move = moves[key];
  return move === undefined ? undefined : clamp(at + move, 0, total - 1);
}

/** A caption that begins shortly before its first match, so that two lines always show one. */
export function excerpt(caption: NonNullable<Hit['caption']>): NonNullable<Hit['caption']> {
  const [first, ...rest] = caption;
  const signs = [...(first?.text ?? '')];
  if (first?.marked || signs.length <= LEAD_IN + 8) return caption;
  const lead = signs.slice(-LEAD_IN).join('');
  return [{ text: `…${lead.replace(/^\S*\s+(?=\S)/, '')}`, marked: false }, ...rest];
}
