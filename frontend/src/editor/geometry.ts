/** Boxes as the API has them: float pixel corners in the upright image. */

export type Box = [x0: number, y0: number, x1: number, y1: number];

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Screen position = image position × scale + (x, y). */
export interface View extends Point {
  scale: number;
}

export const HANDLES = ['nw', 'n', 'ne', 'e', 'se', 's', 'sw', 'w'] as const;
export type Handle = (typeof HANDLES)[number];

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

export function sizeOf([x0, y0, x1, y1]: Box): Size {
  return { width: x1 - x0, height: y1 - y0 };
}

export function area(box: Box): number {
  const { width, height } = sizeOf(box);
  return Math.max(width, 0) * Math.max(height, 0);
}

export function overlap(a: Box, b: Box): number {
  return area([
    Math.max(a[0], b[0]),
    Math.max(a[1], b[1]),
    Math.min(a[2], b[2]),
    Math.min(a[3], b[3]),
  ]);
}

export function iou(a: Box, b: Box): number {
  const shared = overlap(a, b);
  return shared && shared / (area(a) + area(b) - shared);
}

export function contains([x0, y0, x1, y1]: Box, { x, y }: Point): boolean {
  return x >= x0 && x <= x1 && y >= y0 && y <= y1;
}

/** The smallest item under a point, so that a box inside another can be picked. */
export function smallestAt<T extends { box: Box }>(items: T[], point: Point): T | undefined {
  const under = items.filter((item) => contains(item.box, point));
  return under.sort((a, b) => area(a.box) - area(b.box))[0];
}

/** The whole image, centred in a frame, with its aspect ratio kept. */
export function fit(image: Size, frame: Size, margin: number): View {
  const scale = Math.min(
    Math.max(frame.width - 2 * margin, 1) / image.width,
    Math.max(frame.height - 2 * margin, 1) / image.height,
  );
  return {
    scale,
    x: (frame.width - image.width * scale) / 2,
    y: (frame.height - image.height * scale) / 2,
  };
}

export function toScreen([x0, y0, x1, y1]: Box, { scale, x, y }: View): Box {
  return [x0 * scale + x, y0 * scale + y, x1 * scale + x, y1 * scale + y];
}

export function toImage(point: Point, { scale, x, y }: View): Point {
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/** The box between two points, cut to the image. */
export function spanned(from: Point, to: Point, { width, height }: Size): Box {
  return [
    clamp(Math.min(from.x, to.x), 0, width),
    clamp(Math.min(from.y, to.y), 0, height),
    clamp(Math.max(from.x, to.x), 0, width),
    clamp(Math.max(from.y, to.y), 0, height),
  ];
}

/** A box keeps its size, and stops at the image's edge. */
export function moved([x0, y0, x1, y1]: Box, by: Point, image: Size): Box {
  const dx = clamp(by.x, -x0, image.width - x1);
  const dy = clamp(by.y, -y0, image.height - y1);
  return spanned({ x: x0 + dx, y: y0 + dy }, { x: x1 + dx, y: y1 + dy }, image);
}

/** A side that is dragged past the opposite one turns the box over. */
export function resized([x0, y0, x1, y1]: Box, handle: Handle, by: Point, image: Size): Box {
  const shift = (side: string, distance: number) => (handle.includes(side) ? distance : 0);
  return spanned(
    { x: x0 + shift('w', by.x), y: y0 + shift('n', by.y) },
    { x: x1 + shift('e', by.x), y: y1 + shift('s', by.y) },
    image,
  );
}

export function handlePoint([x0, y0, x1, y1]: Box, handle: Handle): Point {
  return {
    x: handle.includes('w') ? x0 : handle.includes('e') ? x1 : (x0 + x1) / 2,
    y: handle.includes('n') ? y0 : handle.includes('s') ? y1 : (y0 + y1) / 2,
  };
}

/** The handle within `reach` of a point. On a small box the reach shrinks, so it can be moved. */
export function handleAt(box: Box, point: Point, reach: number): Handle | undefined {
  const [x0, y0, x1, y1] = box;
  if (!contains([x0 - reach, y0 - reach, x1 + reach, y1 + reach], point)) return undefined;
  const side = (at: number, low: number, high: number, names: string) => {
    const inner = Math.min(reach, (high - low) / 4);
    return at <= low + inner ? names.charAt(0) : at >= high - inner ? names.charAt(1) : '';
  };
  const name = side(point.y, y0, y1, 'ns') + side(point.x, x0, x1, 'we');
  return HANDLES.find((handle) => handle === name);
}
