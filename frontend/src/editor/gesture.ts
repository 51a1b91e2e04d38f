/** What a drag does, in image pixels. */

import {
  type Box,
  contains,
  type Handle,
  handleAt,
  moved,
  type Point,
  resized,
  type Size,
  sizeOf,
  spanned,
} from './geometry';

export type Grip = Handle | 'move' | 'draw';

/** Only the selected box can be taken hold of, so a drag over any other draws a new one. */
export function gripAt(selected: Box | undefined, point: Point, reach: number): Grip {
  if (!selected) return 'draw';
  return handleAt(selected, point, reach) ?? (contains(selected, point) ? 'move' : 'draw');
}

export function dragged(
  grip: Grip,
  box: Box | undefined,
  from: Point,
  to: Point,
  image: Size,
): Box {
  if (grip === 'draw' || !box) return spanned(from, to, image);
  const by = { x: to.x - from.x, y: to.y - from.y };
  return grip === 'move' ? moved(box, by, image) : resized(box, grip, by, image);
}

/** Whether a box is large enough to be meant, and not a slip of the hand. */
export function isMeant(box: Box, scale: number): boolean {
  const { width, height } = sizeOf(box);
  return Math.min(width, height) >= Math.max(1, 4 / scale);
}

export function cursorFor(grip: Grip): string {
  return grip === 'draw' ? 'crosshair' : grip === 'move' ? 'move' : `${grip}-resize`;
}
