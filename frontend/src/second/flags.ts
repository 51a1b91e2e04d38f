/** Flags as the list shows and words them. */

import type { Flag } from '../api/client';

export type Standing = 'open' | 'dismissed' | 'fixed';

/** What this person has made of a flag, which the server's list may not show yet. */
export interface Change {
  flag: Flag;
  standing: Standing;
}

/** The server's flags of one standing, worst first, as they will be once `changes` are saved. */
export function listed(items: Flag[], standing: Standing, changes: Change[]): Flag[] {
  const changed = new Set(changes.map(({ flag }) => flag.key));
  const joining = changes.filter((change) => change.standing === standing).map(({ flag }) => flag);
  const known = new Set(joining.map(({ key }) => key));
  const staying = items.filter(({ key }) => !changed.has(key) || known.delete(key));
  return [...staying, ...joining.filter(({ key }) => known.has(key))].sort(
    (a, b) => b.doubt - a.doubt,
  );
}

/** Where to go on from a flag that leaves the list. */
export function successor(flags: Flag[], leaving: Flag): Flag | undefined {
  const at = flags.findIndex(({ key }) => key === leaving.key);
  return flags[at + 1] ?? flags[at - 1];
}

export const QUESTIONS: Record<Flag['kind'], string> = {
  label: 'Wrong label?',
  place: 'Wrong place?',
  rejection: 'Wrongly rejected?',
  absence: 'Not absent?',
};

export function fixName({ kind, after }: NonNullable<Flag['fix']>, name: (id: number) => string) {
  if (!after) return 'Reject the box';
  if (kind === 'relabel') return `Relabel as ${name(after.label_id)}`;
  return kind === 'adjust' ? 'Move the box' : 'Add the box';
}
