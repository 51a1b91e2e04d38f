/** Where each row goes, and how large its pictures are. */

import { sum } from 'd3-array';
import { clamp, type Size } from '../../editor/geometry';

export const SLOTS = 10;
export const GAP = 3;
/** Left and right of a row. */
export const INSET = 8;
/** Above and below its pictures, together. */
const MARGINS = 8;
const HEADING = 20;
const LOWEST = 30;
const USUAL_ASPECT = 4 / 3;

export interface RowPlace {
  y: number;
  height: number;
  /** The height of its pictures. */
  pictures: number;
}

export interface RowsLayout {
  /** The width of the titles if they stand beside the pictures, and 0 if above. */
  beside: number;
  places: Map<string, RowPlace>;
}

interface Pictured {
  key: string;
  representatives: { image: Size }[];
}

/** The shape of a picture's slot. A panorama or a sliver sits inside one of a milder shape. */
export function aspectOf({ width, height }: Size): number {
  return clamp(width / height, 0.6, 2);
}

/** The height at which a row's pictures fill a width. Empty slots keep their room. */
export function filling({ representatives }: Pictured, width: number): number {
  const across = sum(representatives, ({ image }) => aspectOf(image));
  const empty = (SLOTS - representatives.length) * USUAL_ASPECT;
  return Math.max(width - (SLOTS - 1) * GAP, 0) / (across + empty);
}

/**
 * All rows should show at once, or links would lead out of sight. Titles go above the pictures
 * or beside them, whichever leaves the pictures larger. Too many rows scroll.
 */
export function layOutRows(rows: Pictured[], frame: Size): RowsLayout {
  const above = arrange(rows, frame, 0);
  const beside = arrange(rows, frame, Math.round(clamp(frame.width * 0.2, 140, 260)));
  return above.spare >= 0 && above.total >= beside.total ? above : beside;
}

function arrange(rows: Pictured[], frame: Size, beside: number) {
  const chrome = MARGINS + (beside ? 0 : HEADING);
  const room = frame.height - rows.length * chrome;
  const natural = rows.map((row) => filling(row, frame.width - 2 * INSET - beside));
  const taken = (cap: number) => sum(natural, (height) => clamp(height, LOWEST, cap));
  let cap = Math.max(LOWEST, ...natural);
  while (cap > LOWEST && taken(cap) > room) cap = Math.max(cap - 0.5, LOWEST);
  const spare = room - taken(cap);
  // Rows spread over the height, as the tree does, but a few do not drift far apart.
  const spacing = clamp(spare / rows.length, 0, cap + chrome);

  const places = new Map<string, RowPlace>();
  let y = 0;
  rows.forEach(({ key }, index) => {
    const pictures = Math.min(natural[index] ?? 0, cap);
    const height = Math.max(pictures, LOWEST) + chrome;
    places.set(key, { y, height, pictures });
    y += height + spacing;
  });
  return { beside, places, spare, total: taken(cap) };
}
