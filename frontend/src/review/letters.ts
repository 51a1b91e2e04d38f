/** Decisions on their way to the server. They are plain data, so that the browser can store them. */

import type { DecisionIn, ImageDetail } from '../api/client';
import { type Act, applyAct } from './acts';
import { keyOf } from './marks';

/** A decision, and the image that it is about. */
export interface Deed {
  image: Pick<ImageDetail, 'id' | 'name'>;
  act: Act;
}

export interface Letter extends Deed {
  key: string;
  session?: number;
  /** The image's revision as the person saw it, and their own decisions since. */
  revision?: number;
  seen: number[];
  /** What it takes back: a letter, and that letter's id once it has one. */
  undoes?: { key?: string; id?: number };
  saved?: { id: number };
  /** A page that is now closed wrote it. */
  inherited?: boolean;
}

/** A decision that the server would not take. It stays until the person answers. */
export interface Refusal extends Letter {
  message: string;
  status: number;
}

export function bodyOf({ act, key, image, undoes, revision, seen }: Letter): DecisionIn {
  return { ...act, key, image_id: image.id, undoes: undoes?.id, revision, seen };
}

/** Tell the letters that wait behind a saved one of its id. */
export function passOn(saved: Letter, id: number, waiting: Letter[]): void {
  for (const letter of waiting) {
    if (letter.image.id !== saved.image.id || letter.session !== saved.session) continue;
    letter.seen.push(id);
    if (letter.undoes?.key === saved.key) letter.undoes.id = id;
  }
}

/** The image as it will be once these letters, which are all about it, are saved. */
export function withUnsaved(image: ImageDetail, letters: Letter[]): ImageDetail {
  const undone = letters.map(({ undoes }) => undoes?.key);
  return letters
    .filter(({ key, undoes }) => !undoes && !undone.includes(key))
    .reduce((shown, { act }) => applyAct(shown, act), image);
}

/** Edits that followed one another on one box are one question: from the first box to the last. */
export function withRefusal(refusals: Refusal[], next: Refusal): Refusal[] {
  const { before, after } = next.act;
  const first = refusals.find(
    ({ image, act }) =>
      image.id === next.image.id && before && act.after && keyOf(act.after) === keyOf(before),
  );
  if (!first) return [...refusals, next];
  const from = first.act.before ?? before;
  const kind = !after ? 'reject' : from?.label_id === after.label_id ? 'adjust' : 'relabel';
  const act: Act = { kind, before: from, after };
  return refusals.map((one) => (one === first ? { ...first, key: next.key, act } : one));
}
