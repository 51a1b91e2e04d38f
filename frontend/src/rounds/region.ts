import { type Box, clamp } from '../editor/geometry';

/** The part of an image that shows these boxes with some context: x, y, width, height. */
export function regionAround(boxes: Box[], width: number, height: number, aspect: number): Box {
  const [x0, y0] = ([0, 1] as const).map((n) => Math.min(...boxes.map((box) => box[n]))) as [
    number,
    number,
  ];
  const [x1, y1] = ([2, 3] as const).map((n) => Math.max(...boxes.map((box) => box[n]))) as [
    number,
    number,
  ];
  const wanted = Math.max(1.5 * (x1 - x0), 1.5 * (y1 - y0) * aspect, Math.min(width, height) / 4);
  const [wide, high] = [Math.min(wanted, width), Math.min(wanted / aspect, height)];
  const left = clamp((x0 + x1 - wide) / 2, 0, width - wide);
  return [left, clamp((y0 + y1 - high) / 2, 0, height - high), wide, high];
}
