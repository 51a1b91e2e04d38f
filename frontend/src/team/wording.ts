/** Sessions, disagreements and undos in words. */

import { count, counted } from '../ui/words';
import type { Answer, Dispute, Goal, Session, UndoPreview } from './types';

type NameOf = (label: number) => string;

export function goalOf({ task, label_id }: Pick<Goal, 'task' | 'label_id'>, nameOf: NameOf) {
  if (task === 'box_everything') return 'Box everything';
  if (task === 'settle_mismatches') return 'Settle the mismatches';
  return label_id === null ? 'Check a label that was removed' : `Check “${nameOf(label_id)}”`;
}

export const INSTRUCTIONS = {
  box_everything: 'Give every object a box, and mark the image complete.',
  check_label: 'Box every object of this label, or say that it is absent.',
  settle_mismatches: 'Decide each case in which captions and detections differ.',
} as const;

export const REASONS: Record<Dispute['reason'], { short: string; words: string }> = {
  different: { short: 'Answers differ', words: 'The answers differ.' },
  unfinished: {
    short: 'Unfinished work',
    words: 'Somebody left work here that no finished answer includes.',
  },
  changed: {
    short: 'Edited meanwhile',
    words: 'The image or the labels were edited outside the session while it was answered.',
  },
  doubted: { short: 'Author undone', words: 'A reviewer has undone the work of its author.' },
};

export function progressOf({ done, images, disputed, half_done, dropped }: Session): string {
  return [
    `${count(done)} of ${count(images)} done`,
    disputed && `${count(disputed)} to settle`,
    half_done && `${count(half_done)} partly answered`,
    dropped && `${count(dropped)} removed or held out`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function overlapOf({ overlapped, people, agreed }: Session): string {
  if (!overlapped) return 'no overlap';
  const blind = `${count(overlapped)} overlapped, by ${people} people each`;
  return agreed ? `${blind}, ${count(agreed)} agreed` : blind;
}

/** What one answer alone says. Claims of one kind and label are counted together. */
export function differences({ contested }: Pick<Answer, 'contested'>, nameOf: NameOf): string[] {
  const tally = new Map<string, number>();
  for (const { kind, about: box, label_ids } of contested) {
    const name = () => nameOf(box?.label_id ?? label_ids[0] ?? -1);
    let words = 'Marked complete';
    if (box) words = `${kind === 'add' ? 'Boxed' : 'Rejected'} ${name()}`;
    else if (kind !== 'complete') words = `Marked ${name()} as ${kind}`;
    tally.set(words, (tally.get(words) ?? 0) + 1);
  }
  return [...tally].map(([words, times]) => (times > 1 ? `${words} × ${times}` : words));
}

/** What an undo takes back, such as “3 decisions and 1 veto”. Empty if nothing. */
export function undone(what: Pick<UndoPreview, 'decisions' | 'word_decisions' | 'vetoes'>): string {
  const parts = [
    what.decisions ? counted(what.decisions, 'decision') : '',
    what.word_decisions ? `${counted(what.word_decisions, 'decision')} on words` : '',
    what.vetoes ? `${count(what.vetoes)} ${what.vetoes === 1 ? 'veto' : 'vetoes'}` : '',
  ];
  return new Intl.ListFormat('en-GB').format(parts.filter(Boolean));
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
