import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ImageDetail, LabelledBox } from '../api/client';
import { type Act, applyAct } from './acts';
import { conflictOf, isMoot } from './conflict';
import { type Refusal, withRefusal } from './letters';

const found: LabelledBox = { label_id: 1, box: [0, 0, 100, 100] };
const wider: LabelledBox = { label_id: 1, box: [0, 0, 130, 100] };
const taller: LabelledBox = { label_id: 1, box: [0, 0, 100, 130] };
const ACTS: Act[] = [
  { kind: 'confirm', after: found },
  { kind: 'reject', before: found },
  { kind: 'adjust', before: found, after: wider },
  { kind: 'adjust', before: found, after: taller },
  { kind: 'relabel', before: found, after: { ...found, label_id: 2 } },
  { kind: 'relabel', before: found, after: { ...found, label_id: 3 } },
];
const none = { boxes: [], mismatches: [], present: [], absent: [], complete: [], decisions: [] };
const fresh = { ...none, detections: [found] } as unknown as ImageDetail;

function decided(act: Act): ImageDetail {
  const decision = { id: 7, before: null, after: null, label_ids: [], author: 'other', ...act };
  return { ...applyAct(fresh, act), decisions: [decision] } as ImageDetail;
}

test('“use mine” leaves the boxes as if the colleague had done nothing', () => {
  const acts = fc.constantFrom(...ACTS);
  const property = fc.property(acts, acts, (theirs, act) => {
    const [image, mine] = [decided(theirs), { act, revision: 0, seen: [] }];
    expect(isMoot(mine, image)).toBe(theirs === act);
    if (theirs === act) return;
    const { useMine = [], keepBoth } = conflictOf(mine, image) ?? {};
    expect(useMine.reduce(applyAct, image).boxes).toEqual(applyAct(fresh, act).boxes);
    expect(!!keepBoth).toBe(!!theirs.after && !!act.after);
    if (keepBoth) expect(keepBoth.reduce(applyAct, image).boxes).toHaveLength(2);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('“absent” against a colleague’s box rejects that box first', () => {
  const act: Act = { kind: 'absent', label_ids: [1] };
  const image = decided({ kind: 'add', after: wider });
  expect(conflictOf({ act, revision: 0, seen: [] }, image)?.useMine).toEqual([
    { kind: 'reject', before: wider },
    act,
  ]);
  expect(conflictOf({ act, revision: 7, seen: [] }, image)).toBeUndefined();
});

test('refused edits of one box become one question', () => {
  const refusal = (act: Act) => ({ image: { id: 1 }, act }) as Refusal;
  const last = { ...wider, label_id: 2 };
  const chain = [
    refusal({ kind: 'adjust', before: found, after: wider }),
    refusal({ kind: 'relabel', before: wider, after: last }),
  ].reduce(withRefusal, []);
  expect(chain.map(({ act }) => act)).toEqual([{ kind: 'relabel', before: found, after: last }]);
});
