/** A tuning curve's marks. The values that were tried stand evenly apart, whatever their steps. */

import { type Axes, spanOf } from './frame';
import type { TuningCurve } from './types';

export function layOutTuning({ points, chosen, before }: TuningCurve) {
  const marks = points
    .toSorted((a, b) => a.value - b.value)
    .map((point, at) => ({
      ...point,
      at,
      low: Math.max(0, point.score - point.error),
      high: point.score + point.error,
      chosen: point.value === chosen,
      before: point.value === before,
    }));
  const ends = marks.flatMap((mark) => [mark.low, mark.high]);
  const ticks = marks.map((mark) => mark.at);
  const axes: Axes = { x: spanOf(ticks), y: spanOf(ends, 2), inset: 12, ticks };
  return { marks, axes };
}
