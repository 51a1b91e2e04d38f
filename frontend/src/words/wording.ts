/** How words, their figures and decisions on them are written. */

import type { Words } from '../api/client';
import type { Tip } from '../ui/tooltip.svelte';
import { count, weight } from '../ui/words';

export type Scores = NonNullable<Words['scores']>;
export type CloudWord = Words['words'][number];
export type Decision = Words['decisions'][number];

/** A decision that is being considered. */
export interface Proposal {
  kind: Exclude<Decision['kind'], 'undo'>;
  phrase?: string;
}

export const MEASURES = [
  ['precision', 'Precision', 'Of the gold images whose captions give it, those that show it.'],
  ['recall', 'Recall', 'Of the gold images that show it, those whose captions give it.'],
] as const;

export function shown(score: number | null | undefined): string {
  return typeof score === 'number' ? `${Math.round(score)}%` : 'too few';
}

export function described({ kind, phrase }: Decision): string {
  if (phrase) return `${kind === 'add' ? 'Added' : 'Muted'} “${phrase}”`;
  return `Image evidence ${kind === 'evidence_on' ? 'on' : 'off'}`;
}

export function wordTip(word: CloudWord): Tip {
  const notes = [
    word.suspect && 'Seldom detected where it stands: it may mislead.',
    word.added && 'Somebody added it.',
    isHint(word) && 'Too weak to give the label by itself.',
    'Click for its captions.',
  ];
  return {
    title: word.word,
    figures: [
      ['Contribution', weight(word.contribution)],
      ['Captions', count(word.captions)],
      ['Images given the label', count(word.images)],
      ['Of those, not detected', count(word.undetected)],
    ],
    note: notes.filter(Boolean).join(' '),
  };
}

export const isHint = (word: CloudWord) => !word.gives && !word.suspect;
