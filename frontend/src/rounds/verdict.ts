/** What a change amounts to, and how it is put in words. */

import { format } from 'd3-format';
import { change, count, counted, score } from '../ui/words';
import type { Detail, LabelResult } from './types';

export type Trend = 'better' | 'worse' | 'unclear';
type Changed = Pick<LabelResult, 'change' | 'change_interval'>;

export const ARROWS = { better: '▲', worse: '▼', unclear: '' };
export const plain = format('~g');

/** A change is clear when its interval leaves out zero. */
export function trendOf({ change_interval }: Changed): Trend {
  const [low = 0, high = 0] = change_interval ?? [];
  return low > 0 ? 'better' : high < 0 ? 'worse' : 'unclear';
}

export const scoreOrFew = (value: number | null) => (value === null ? 'too few' : score(value));

export function range(interval: number[], write: (value: number) => string = score): string {
  return interval.map((end) => write(end)).join(' to ');
}

/** A score's and its change's rows in a tooltip. */
export function figuresOf(
  name: string,
  value: number | null,
  of: Changed & Pick<LabelResult, 'interval'>,
) {
  const rows: [string, string][] = [[name, scoreOrFew(value)]];
  if (of.interval) rows.push(['95% interval', range(of.interval)]);
  if (of.change !== null) rows.push(['Change', change(of.change)]);
  if (of.change_interval)
    rows.push(['95% interval of the change', range(of.change_interval, change)]);
  return rows;
}

export function headline(round: Detail): string {
  if (round.map50 === null) return 'Too few test boxes for a score';
  if (round.base === null) return 'The first round, with none before it';
  if (round.change === null)
    return `Not comparable with round ${round.base}: the test boxes changed`;
  if (!round.change_interval) return `Against round ${round.base}, without an interval`;
  const words = { better: 'Better than', worse: 'Worse than', unclear: 'No clear change from' };
  return `${words[trendOf(round)]} round ${round.base}`;
}

/** The labels that clearly moved one way, the furthest first. */
export function movers(labels: LabelResult[], trend: Trend): LabelResult[] {
  const size = (label: LabelResult) => Math.abs(label.change ?? 0);
  return labels.filter((label) => trendOf(label) === trend).sort((a, b) => size(b) - size(a));
}

const times = (number: number) => (number > 1 ? ` (${count(number)} decisions)` : '');
const ON_WORDS: Record<string, (number: number) => string> = {
  mute: (number) => `${counted(number, 'word')} muted`,
  add: (number) => `${counted(number, 'word')} added`,
  evidence_on: (number) => `Image evidence switched on${times(number)}`,
  evidence_off: (number) => `Image evidence switched off${times(number)}`,
  undo: (number) => `${counted(number, 'decision')} on words undone`,
};

/** What went into a round that its base lacked. */
export function causes(round: Detail): string[] {
  const { run, base_run: before, base, parent } = round;
  const kinds = Object.entries(round.new_decisions).sort(([, a], [, b]) => b - a);
  const decided = kinds.reduce((sum, [, number]) => sum + number, 0);
  const listed = kinds.map(([kind, number]) => `${count(number)} ${kind}`).join(', ');
  const onWords = Object.entries(round.new_word_decisions).map(([kind, number]) =>
    ON_WORDS[kind]?.(number),
  );
  const more = (now?: number | null, then?: number | null) =>
    now != null && then != null && now !== then ? ` (${format('+,d')(now - then)})` : '';
  const images = run.images?.train;
  const grown = more(images, before?.images?.train);
  return [
    parent === null && 'Trained from scratch',
    decided
      ? `${counted(decided, 'new decision')}: ${listed}`
      : base !== null && !onWords.length && 'No new decisions',
    ...onWords,
    ...round.settings
      .filter((setting) => setting.before !== null)
      .map(({ name, before, value }) => `${name} from ${before} to ${value}`),
    images && (grown || base === null) && `${counted(images, 'training image')}${grown}`,
    run.propagated_boxes && `${count(run.propagated_boxes)} boxes propagated from decisions`,
    run.silver_boxes &&
      `${count(run.silver_boxes)} silver boxes${more(run.silver_boxes, before?.silver_boxes)}`,
  ].filter((line) => typeof line === 'string' && line !== '') as string[];
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 120) return `${whole} s`;
  return whole < 7200 ? `${Math.round(whole / 60)} min` : `${score(whole / 3600)} h`;
}
