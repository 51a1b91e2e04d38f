/** One screenful of crops, and the decisions that accepting it makes. */

import type { Question } from '../api/client';
import { type Act, bare, distinctObjects } from '../review/acts';
import { keyOf } from '../review/marks';
import { GAP, layOut } from '../search/layout';
import { count } from '../ui/words';

/** What a person says against a crop: that it is wrong, or its true label. */
export type Objection = 'wrong' | number;

/** More than this cannot be checked at a glance. Three sheets also fit one request. */
const MOST = 60;
const SHAPE = { narrowest: 124, ratio: 1, text: 24 };

/** As many cells as fill the frame. It never scrolls, so nothing is accepted unseen. */
export function layOutSheet(width: number, height: number) {
  const layout = layOut(0, width, SHAPE);
  const fitting = Math.round((height - GAP) / layout.step);
  const rows = Math.max(Math.min(fitting, Math.floor(MOST / layout.columns)), 1);
  return { ...layout, rows, capacity: width && height ? rows * layout.columns : 0 };
}

export function cropKey({ image, detection }: Question): string {
  return `${image.id}/${keyOf(detection)}`;
}

/** Those listed, then the new ones. A second box on an object is answered with the first. */
export function extended(listed: Question[], more: Question[]): Question[] {
  const all = [...listed];
  for (const question of more) {
    const own = all.filter(({ image }) => image.id === question.image.id);
    const boxes = [...own, question].map(({ detection }) => detection);
    if (distinctObjects(boxes).length === boxes.length) all.push(question);
  }
  return all;
}

export function actOn({ detection }: Question, objection?: Objection): Act {
  const box = bare(detection);
  if (objection === undefined) return { kind: 'confirm', after: box };
  if (objection === 'wrong') return { kind: 'reject', before: box };
  return { kind: 'relabel', before: box, after: { ...box, label_id: objection } };
}

/** Such as “16 accepted, 2 rejected”. */
export function tally(acts: Act[]): string {
  return Object.entries({ confirm: 'accepted', reject: 'rejected', relabel: 'relabelled' })
    .map(([kind, verb]) => ({ verb, own: acts.filter((act) => act.kind === kind) }))
    .filter(({ own }) => own.length)
    .map(({ verb, own }) => `${count(own.length)} ${verb}`)
    .join(', ');
}
