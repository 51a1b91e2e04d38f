import { expect, test } from 'vitest';
import type { Answer } from './types';
import { differences, goalOf, undone } from './wording';

const nameOf = (label: number) => ['ball', 'kite'][label] ?? '';

test('claims of one kind and label are counted together', () => {
  const kite = { label_id: 1, box: [0, 0, 5, 5] as [number, number, number, number] };
  const contested: Answer['contested'] = [
    { kind: 'add', about: kite, label_ids: [] },
    { kind: 'reject', about: kite, label_ids: [] },
    { kind: 'add', about: kite, label_ids: [] },
    { kind: 'absent', about: null, label_ids: [0] },
    { kind: 'complete', about: null, label_ids: [0, 1] },
  ];
  expect(differences({ contested }, nameOf)).toEqual([
    'Boxed kite × 2',
    'Rejected kite',
    'Marked ball as absent',
    'Marked complete',
  ]);
});

test('an undo names only what it covers', () => {
  expect(undone({ decisions: 1200, word_decisions: 0, vetoes: 1 })).toBe(
    '1,200 decisions and 1 veto',
  );
  expect(undone({ decisions: 0, word_decisions: 0, vetoes: 0 })).toBe('');
});

test('a goal outlasts its label', () => {
  expect(goalOf({ task: 'check_label', label_id: 0 }, nameOf)).toBe('Check “ball”');
  expect(goalOf({ task: 'check_label', label_id: null }, nameOf)).toContain('removed');
});
