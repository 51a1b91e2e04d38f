/**
 * A refused decision beside the work that it clashes with.
 *
 * No answer undoes the colleague's decision: "use mine" edits what they left, so both stay in the
 * image's history, and an annotator may give it.
 */

import type { Decision, ImageDetail, LabelledBox } from '../api/client';
import { iou } from '../editor/geometry';
import { type Act, bare, likeness, SAME_BOX, SAME_OBJECT } from './acts';
import type { Letter } from './letters';

/** From this IoU on, two people drew the very same box. */
const IDENTICAL = 0.99;

export interface Conflict {
  /** The decisions that the person had not seen, oldest first. */
  theirs: Decision[];
  /** The boxes that those have left on the object or, for a label, in the image. */
  boxes: LabelledBox[];
  useMine: Act[];
  /** Only if the two boxes can be of different objects. */
  keepBoth?: Act[];
}

type Refused = Pick<Letter, 'act' | 'revision' | 'seen' | 'undoes'>;

/** Whether the image already is as the decision would have it, which leaves nothing to ask. */
export function isMoot({ act, undoes }: Refused, image: ImageDetail): boolean {
  const { kind, before, after } = act;
  const boxed = (box: LabelledBox, least: number) =>
    image.boxes.some((other) => likeness(box, other) >= least);
  if (kind === 'undo') return image.decisions.every(({ id }) => id !== undoes?.id);
  if (kind === 'present' || kind === 'absent')
    return !!act.label_ids?.every((label) => image[kind].includes(label));
  if (after)
    return (
      boxed(after, kind === 'confirm' ? SAME_BOX : IDENTICAL) &&
      !(before && likeness(before, after) < SAME_BOX && boxed(before, IDENTICAL))
    );
  return !!before && !image.boxes.some((box) => iou(box.box, before.box) >= SAME_OBJECT);
}

/** Undefined if nobody else's decision is in the way, as when a label was removed. */
export function conflictOf(refused: Refused, image: ImageDetail): Conflict | undefined {
  const { act, revision = 0, seen } = refused;
  if (act.kind === 'undo' || act.kind === 'complete') return;
  const object = [act.before, act.after].filter((box) => !!box);
  const labels = [...object.map((box) => box.label_id), ...(act.label_ids ?? [])];
  const onObject = (box: LabelledBox | null) =>
    !!box && object.some((other) => likeness(box, other) >= SAME_OBJECT);
  const denied = (box: LabelledBox | null) =>
    act.kind === 'absent' && !!box && labels.includes(box.label_id);

  const theirs: Decision[] = [];
  for (const one of image.decisions.filter(({ id }) => id > revision && !seen.includes(id))) {
    const touches = onObject(one.before) || onObject(one.after);
    if (touches && one.after) object.push(one.after); // A box is followed through its edits.
    if (touches || denied(one.after) || one.label_ids.some((label) => labels.includes(label)))
      theirs.push(one);
  }
  if (!theirs.length) return;

  const left = (box: LabelledBox) =>
    theirs.some(({ after }) => after && likeness(after, box) >= IDENTICAL) ||
    (!!act.before && likeness(act.before, box) >= IDENTICAL);
  const boxes = image.boxes.filter((box) => left(box) || denied(box)).map(bare);
  return { theirs, boxes, ...answers(act, boxes) };
}

function answers(act: Act, boxes: LabelledBox[]): Pick<Conflict, 'useMine' | 'keepBoth'> {
  const { kind, after } = act;
  if (kind === 'present') return { useMine: [act] };
  if (!after) {
    const rejections = boxes.map((before): Act => ({ kind: 'reject', before }));
    return { useMine: kind === 'absent' ? [...rejections, act] : rejections };
  }
  const added: Act[] = [{ kind: 'add', after }];
  const [before] = boxes.toSorted((a, b) => iou(b.box, after.box) - iou(a.box, after.box));
  if (!before) return { useMine: added };
  return {
    useMine: [{ kind: before.label_id === after.label_id ? 'adjust' : 'relabel', before, after }],
    keepBoth: likeness(before, after) < SAME_BOX ? added : undefined,
  };
}
