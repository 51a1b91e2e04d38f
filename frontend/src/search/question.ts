/** The search that a place stands for, and the changes of place that make one. */

import type { components } from '../api/schema';
import type { Boxed } from '../api/client';
import { MISMATCH_KINDS } from '../review/marks';
import { isSearch, type Place } from '../shell/place';

export type Page = Boxed<components['schemas']['SearchPage']>;
export type Hit = Page['items'][number];
export type Question = ReturnType<typeof questionOf>;

export const STATES = {
  unreviewed: 'Unreviewed',
  mismatched: 'Mismatched',
  decided: 'Decided',
  gold: 'Gold',
} as const;

/** As a `state`, it filters nothing out but shows results, which a selected label does not. */
const ANY = 'any';

const keyIn = <T extends object>(table: T, key?: string) =>
  key !== undefined && Object.hasOwn(table, key) ? (key as keyof T) : undefined;

export function questionOf({ by, q, like, label, least, kind, state }: Place) {
  const filters = { label, least, kind: keyIn(MISMATCH_KINDS, kind), state: keyIn(STATES, state) };
  const mode = like ? ('box' as const) : by === 'description' ? by : ('captions' as const);
  return { by: mode, q: like ? undefined : q, like, ...filters };
}

/** The change that sets or lifts a filter. A label alone is listed too. */
export function filtered(place: Place, change: Place): Place {
  const state = place.state === ANY ? undefined : place.state;
  const next = { ...place, state, ...change };
  const labelAlone = next.label !== undefined && !isSearch(next);
  return { ...change, state: labelAlone ? ANY : next.state };
}

/** The selected box as a search's example: `image_x0_y0_x1_y1`. */
export function exampleOf({ image, box }: Place): string | undefined {
  const corners = box?.match(/^\d+((?:_\d+){4})(?:_\d+)?$/)?.[1];
  return image !== undefined && corners ? `${image}${corners}` : undefined;
}
