/** The order and the scale of the labels' table. */

import { search } from '../labels/search';
import type { LabelResult } from './types';

export interface Order {
  by: 'name' | 'boxes' | 'ap50' | 'change';
  descending: boolean;
}

/** Labels without the value come last, whichever way it is sorted. */
export function arrange(labels: LabelResult[], query: string, { by, descending }: Order) {
  return search(labels, query).toSorted((a, b) => {
    const [first, second] = [a[by], b[by]];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    const rising = by === 'name' ? a.name.localeCompare(b.name) : Number(first) - Number(second);
    return descending ? -rising : rising;
  });
}

/** Where a change lies in its column, in percent, with no change in the middle. */
export function changeScale(labels: LabelResult[]): (change: number) => number {
  const reach = Math.max(1, ...labels.map((label) => 1.25 * Math.abs(label.change ?? 0)));
  return (change) => 50 + 50 * Math.max(-1, Math.min(1, change / reach));
}
