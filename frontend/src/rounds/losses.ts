/** A round's loss curves: one chart for each term, with the phases end to end. */

import { type Axes, spanOf } from './frame';
import type { LossCurve } from './types';

export function layOutLosses(phases: LossCurve[]) {
  let steps = 0;
  const started = phases.map((phase) => {
    const start = steps;
    steps += phase.steps.at(-1) ?? 0;
    return { ...phase, start };
  });
  const names = new Set(phases.flatMap((phase) => Object.keys({ ...phase.final, ...phase.terms })));
  return [...names].map((name) => {
    const lines = started.map(({ phase, start, steps, terms }) => ({
      phase,
      points: steps.flatMap((step, index) => {
        const value = terms[name]?.[index];
        return value == null ? [] : [{ phase, step, at: start + step, value }];
      }),
    }));
    const points = lines.flatMap((line) => line.points);
    const values = points.map((point) => point.value);
    const axes: Axes = { x: [0, steps], y: spanOf(values, 0.01), whole: true };
    const final = phases.findLast((phase) => phase.final[name] != null)?.final[name];
    return { name, lines, points, axes, final };
  });
}
