/** Which boxes of an image are shown, and in which order they are offered. */

import type { ImageDetail, LabelledBox, Mismatch } from '../api/client';
import { percent, weight } from '../ui/words';
import { CONFIDENT } from './acts';

export type Stroke = 'solid' | 'dashed' | 'dotted';

export interface Mark extends LabelledBox {
  /** From its label and place, so that it outlasts a confirmation and a reload. */
  key: string;
  stroke: Stroke;
  /** A detection that waits for a decision. */
  open: boolean;
  mismatch: boolean;
  /** Its numbers, short enough for a tag. */
  figures: string;
  /** What it is, in full. */
  description: string;
}

export const MISMATCH_KINDS = {
  not_detected: { icon: 'caption', short: 'Not detected', words: 'In the captions, not detected' },
  not_captioned: {
    icon: 'box',
    short: 'Not in the captions',
    words: 'Detected, not in the captions',
  },
} as const;

type Boxed = Pick<ImageDetail, 'boxes' | 'detections' | 'mismatches'>;

export function keyOf({ label_id, box }: LabelledBox): string {
  return [label_id, ...box.map(Math.round)].join('_');
}

export function openMismatches(image: Pick<Boxed, 'mismatches'>): Mismatch[] {
  return image.mismatches.filter((mismatch) => !mismatch.settled);
}

/**
 * The detection with the key `asked` and those behind a mismatch (worst first), whatever the
 * threshold, then the other detections from the threshold on, then people's boxes.
 */
export function marksOf(image: Boxed, threshold: number, asked?: string): Mark[] {
  const ranked = image.detections.toSorted((a, b) => b.confidence - a.confidence);
  const disputed = openMismatches(image).flatMap(({ label_id }) =>
    ranked
      .filter((detection) => detection.label_id === label_id)
      .filter((detection, index) => index === 0 || detection.confidence >= CONFIDENT),
  );
  const confident = ranked.filter((detection) => detection.confidence >= threshold);
  const first = asked ? ranked.filter((detection) => keyOf(detection) === asked) : [];

  const detections = [...new Set([...first, ...disputed, ...confident])].map((detection) => {
    const confidence = percent(detection.confidence);
    const silver = detection.weight === null ? undefined : weight(detection.weight);
    return {
      label_id: detection.label_id,
      box: detection.box,
      stroke: silver ? ('dotted' as const) : ('dashed' as const),
      open: true,
      mismatch: disputed.includes(detection),
      figures: silver ? `${confidence} · w ${silver}` : confidence,
      description: silver
        ? `Silver box, confidence ${confidence}, weight ${silver}`
        : `Detection, confidence ${confidence}`,
    };
  });
  const drawn = image.boxes.map(({ label_id, box, source, crowd }) => ({
    label_id,
    box,
    stroke: 'solid' as const,
    open: false,
    mismatch: false,
    figures: crowd ? 'crowd' : '',
    description: crowd ? 'Crowd region' : source === 'imported' ? 'Imported' : 'Decided',
  }));

  const seen = new Map<string, number>();
  return [...detections, ...drawn].map((mark) => {
    const key = keyOf(mark);
    const twins = seen.get(key) ?? 0;
    seen.set(key, twins + 1);
    return { ...mark, key: twins ? `${key}_${twins}` : key };
  });
}
