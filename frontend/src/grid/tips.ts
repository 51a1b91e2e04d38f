/** The grid's states and images, in words. */

import type { ImageCard } from '../api/client';
import { MISMATCH_KINDS } from '../review/marks';
import type { Tip } from '../ui/tooltip.svelte';
import { count, weight } from '../ui/words';
import { faceOf, isMismatched, type Member, type State } from './level';

export const STATE_WORDS: Record<State, { short: string; words: string }> = {
  not_detected: MISMATCH_KINDS.not_detected,
  not_captioned: MISMATCH_KINDS.not_captioned,
  matched: { short: 'Matched', words: 'Detected, and no caption disagrees' },
  settled: { short: 'Settled', words: 'Mismatched until a decision settled it' },
  unrelated: { short: 'Unrelated', words: 'Neither in the captions nor detected' },
};

const MOST_LISTED = 5;

/** `labels` are those that the grid is about, or null for all. */
export function tipOf(
  member: Member,
  card: ImageCard | undefined,
  labels: number[] | null,
  nameOf: (label: number) => string,
): Tip {
  const { cell } = member;
  const listed = (card?.mismatches ?? [])
    .filter(({ label_id }) => labels?.includes(label_id) ?? true)
    .slice(0, MOST_LISTED);
  const figures = listed.map(({ label_id, kind }): [string, string] => [
    MISMATCH_KINDS[kind].short,
    nameOf(label_id),
  ]);
  if (!listed.length) figures.push(['State', STATE_WORDS[member.state].short]);
  if (isMismatched(member)) figures.push(['Mismatch score', weight(member.score)]);
  if (member === faceOf(cell) && cell.members.length > 1) {
    const beneath = count(cell.members.length - 1);
    figures.push(['Images beneath', beneath], ['Mismatched beneath', count(cell.buried)]);
  }
  return { title: card?.name ?? 'Image', figures, note: card?.caption ?? undefined };
}
