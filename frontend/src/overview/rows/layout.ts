/** Where each row goes, and how large its pictures are. */

import { sum } from 'd3-array';
import { clamp, type Size } from '../../editor/geometry';

export const SLOTS = 10;
export const HEADING = 22;
export const GAP = 3;
/** Around a row's pictures. */
export const INSET = 6;
const LOWEST = 40;
const WIDEST_SPACING = 16;
const USUAL_ASPECT = 4 / 3;

export interface RowPlace {
  y: number;
  height: number;
  /** The height of its pictures. */
  pictures: number;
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

/** Each row fills the width, unless lower pictures let all rows show without scrolling. */
export function layOutRows(rows: Pictured[], frame: Size): Map<string, RowPlace> {
  const chrome = HEADING + INSET;
  const natural = rows.map((row) => filling(row, frame.width - 2 * INSET));
  const room = frame.height - rows.length * chrome;
  let cap = Math.max(LOWEST, ...natural);
  while (cap > LOWEST && sum(natural, (height) => Math.min(height, cap)) > room) cap -= 1;
  const heights = natural.map((height) => Math.min(height, cap));
  const spacing = clamp((room - sum(heights)) / rows.length, 0, WIDEST_SPACING);

  let y = 0;
  return new Map(
    rows.map(({ key }, index) => {
      const pictures = heights[index] ?? 0;
      const place = { y: Math.floor(y), height: pictures + chrome, pictures };
      y += place.height + spacing;
      return [key, place];
    }),
  );
}
