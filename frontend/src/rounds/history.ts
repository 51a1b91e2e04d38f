/** The marks of mAP over rounds, or against the decisions spent. */

import { type Axes, spanOf } from './frame';
import type { Entry } from './types';

export type Along = 'number' | 'decisions';
export type Scored = Entry & { map50: number };

export function layOutHistory(entries: Entry[], along: Along) {
  const points = entries.filter((entry): entry is Scored => entry.map50 !== null);
  const byNumber = new Map(points.map((point) => [point.number, point]));
  const links = points.flatMap((to) => {
    const from = byNumber.get(to.base ?? 0);
    return from?.test_set === to.test_set ? [{ from, to }] : [];
  });
  const axes: Axes = {
    x: spanOf(points.map((point) => point[along])),
    y: spanOf(
      points.flatMap((point) => [point.map50, ...(point.interval ?? [])]),
      4,
    ),
    whole: true,
    inset: 24,
  };
  return { points, links, axes };
}
