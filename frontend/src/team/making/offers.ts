/** The images that a screen offers to make a session of. */

import type { Question } from '../../search/question';
import type { Source, Task } from '../types';

export const MOST_IMAGES = 10_000;

export interface Offer {
  /** Names the images, and is the session's name until the owner changes it. */
  name: string;
  source: Source;
  /** How many images there are, if that is known. */
  size?: number;
  task: Task;
  /** The label that the screen is about. */
  label?: number;
}

export function queueOffer(by_gain: boolean, label?: { id: number; name: string }): Offer {
  const source = { kind: 'queue' as const, label: label?.id, by_gain };
  if (label) return { name: `Images with “${label.name}”`, source, ...about(label.id) };
  return { name: 'From the review queue', source, ...about() };
}

export function clusterOffer(row: { key: string; name: string; size: number }, label?: number) {
  const source = { kind: 'cluster' as const, row: row.key };
  return { name: row.name, source, size: row.size, ...about(label) } satisfies Offer;
}

export function pickedOffer(ids: number[], label?: number): Offer {
  const source = { kind: 'images' as const, image_ids: ids.slice(0, MOST_IMAGES) };
  return { name: 'Selected images', source, size: ids.length, ...about(label) };
}

export function searchOffer({ kind, like, ...rest }: Question, size?: number): Offer {
  const example = like?.split('_').map(Number) as [number, number, number, number, number];
  return {
    name: rest.q ? `Search for “${rest.q}”` : 'Search results',
    source: { kind: 'search', ...rest, q: rest.q ?? '', mismatch: kind, like: example },
    size: like ? undefined : size,
    ...about(rest.label),
  };
}

function about(label?: number): Pick<Offer, 'task' | 'label'> {
  return { task: label === undefined ? 'box_everything' : 'check_label', label };
}
