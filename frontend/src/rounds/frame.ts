/** The scales and ticks of a chart. */

import { scaleLinear } from 'd3-scale';

export type Span = [number, number];
export type Frame = ReturnType<typeof frameOf>;

const MARGIN = { top: 10, right: 14, bottom: 22, left: 36 };

export interface Axes {
  x: Span;
  y: Span;
  /** Whether x counts something, so that it has no ticks between whole numbers. */
  whole?: boolean;
  /** Room between the ends of x and those of the chart, for marks that stand there. */
  inset?: number;
  /** Where the ticks of x go, if not at round numbers. */
  ticks?: number[];
}

export function frameOf(axes: Axes, width: number, height: number) {
  const [left, right] = [MARGIN.left, Math.max(width - MARGIN.right, MARGIN.left)];
  const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
  const inset = Math.min(axes.inset ?? 0, (right - left) / 2);
  const rows = Math.max(2, Math.round((bottom - top) / 30));
  const x = scaleLinear(axes.x, [left + inset, right - inset]);
  const y = scaleLinear(axes.y, [bottom, top]).nice(rows);
  const round = x.ticks(Math.max(2, Math.round((right - left) / 80)));
  const xTicks = axes.ticks ?? round.filter((tick) => !axes.whole || Number.isInteger(tick));
  return { x, y, xTicks, yTicks: y.ticks(rows), left, right, top, bottom };
}

/** From the least value to the greatest, and at least `least` long. It goes no lower than 0. */
export function spanOf(values: number[], least = 0): Span {
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const start = Math.max(0, low - Math.max(0, least - (high - low)) / 2);
  return [start, Math.max(high, start + least)];
}
