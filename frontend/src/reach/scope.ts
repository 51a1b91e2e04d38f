/** Whose reach is shown, and its form in the address: `all`, `l7` for a label, or `12_13`. */

import type { ReachedBox } from '../api/client';

export interface Scope {
  decision?: number[];
  label?: number;
}

export function parseScope(text?: string): Scope | undefined {
  if (text === 'all') return {};
  if (text?.match(/^l\d{1,9}$/)) return { label: Number(text.slice(1)) };
  if (text?.match(/^\d{1,9}(_\d{1,9})*$/)) return { decision: text.split('_').map(Number) };
}

export function formatScope({ decision, label }: Scope): string {
  return decision?.join('_') ?? (label === undefined ? 'all' : `l${label}`);
}

/** What the next update teaches of a reached box. */
export function verdictOf({ label_id, verdict }: ReachedBox, nameOf: (id: number) => string) {
  if (verdict === null) return `Not ${nameOf(label_id)}`;
  return verdict === label_id ? nameOf(verdict) : `${nameOf(verdict)}, not ${nameOf(label_id)}`;
}
