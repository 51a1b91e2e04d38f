/**
 * What a decision does to an image, worked out here so that it shows before the server answers.
 * It follows `capsight.core.annotations`. The server's answer replaces the result.
 */

import type { DecisionIn, ImageDetail, LabelledBox } from '../api/client';
import { iou } from '../editor/geometry';

export type Act = Pick<DecisionIn, 'kind' | 'before' | 'after' | 'label_ids'>;

export const CONFIDENT = 0.5;
export const SAME_BOX = 0.9;
export const SAME_OBJECT = 0.5;

/** Only the fields that a decision may carry. */
export function bare({ label_id, box }: LabelledBox): LabelledBox {
  return { label_id, box };
}

export function applyAct(image: ImageDetail, act: Act): ImageDetail {
  const { kind, before, after } = act;
  const named = act.label_ids ?? [];
  const unnamed = (labels: number[]) => labels.filter((label) => !named.includes(label));

  const boxes = without(image.boxes, before ?? after);
  if (after) boxes.push({ ...after, source: 'decided', crowd: false });

  const boxed = labelsOf(boxes);
  let unboxed = image.present.filter((label) => !labelsOf(image.boxes).includes(label));
  unboxed = kind === 'present' ? [...unboxed, ...named] : unnamed(unboxed);
  unboxed = unboxed.filter((label) => !boxed.includes(label));
  const present = distinct([...boxed, ...unboxed]);
  const complete = distinct([...image.complete, ...(kind === 'complete' ? named : [])]).filter(
    (label) => !unboxed.includes(label),
  );
  const absent = distinct([
    ...image.absent,
    ...complete,
    ...(kind === 'absent' ? named : []),
  ]).filter((label) => !present.includes(label));

  const detections = image.detections.filter(
    (detection) =>
      !complete.includes(detection.label_id) &&
      !absent.includes(detection.label_id) &&
      [before, after].every((box) => !box || likeness(box, detection) < SAME_OBJECT),
  );
  const mismatches = image.mismatches.map((mismatch) => {
    const label = mismatch.label_id;
    const disputed =
      mismatch.kind === 'not_detected' ||
      detections.some((one) => one.label_id === label && one.confidence >= CONFIDENT);
    return { ...mismatch, settled: !disputed || present.includes(label) || absent.includes(label) };
  });
  const gold = complete.length > 0;
  return {
    ...image,
    boxes,
    detections,
    mismatches,
    present,
    absent,
    complete,
    gold,
    decided: true,
  };
}

/** One box for each object: confirming it answers the later ones that show the same. */
export function distinctObjects<T extends LabelledBox>(boxes: T[]): T[] {
  const kept: T[] = [];
  for (const box of boxes)
    if (kept.every((other) => likeness(box, other) < SAME_OBJECT)) kept.push(box);
  return kept;
}

function without<T extends LabelledBox>(boxes: T[], unwanted?: LabelledBox | null): T[] {
  const likenesses = boxes.map((box) => (unwanted ? likeness(box, unwanted) : 0));
  const closest = likenesses.indexOf(Math.max(SAME_BOX, ...likenesses));
  return boxes.filter((_, index) => index !== closest);
}

export function likeness(a: LabelledBox, b: LabelledBox): number {
  return a.label_id === b.label_id ? iou(a.box, b.box) : 0;
}

function labelsOf(boxes: LabelledBox[]): number[] {
  return boxes.map((box) => box.label_id);
}

function distinct(labels: number[]): number[] {
  return [...new Set(labels)];
}
