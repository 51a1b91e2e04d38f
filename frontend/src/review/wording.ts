/** Decisions in words. */

import type { Act } from './acts';

/** Such as “relabelled kite as ball”, to follow a name. */
export function deedWords(act: Act, nameOf: (label: number) => string): string {
  const { kind, before, after, label_ids } = act;
  const name = nameOf((before ?? after)?.label_id ?? label_ids?.[0] ?? -1);
  return {
    confirm: `confirmed ${name}`,
    add: `added ${name}`,
    adjust: `adjusted ${name}`,
    relabel: `relabelled ${name} as ${after ? nameOf(after.label_id) : ''}`,
    reject: `rejected ${name}`,
    present: `marked ${name} as present`,
    absent: `marked ${name} as absent`,
    complete: 'marked the image complete',
    undo: 'undid a decision',
  }[kind];
}

export const listed = (words: string[]) => new Intl.ListFormat('en-GB').format(words);
