/** The changes of place that lead into and out of sessions. */

import type { Place } from '../shell/place';

const NO_IMAGE: Place = { image: undefined, box: undefined, dispute: undefined };

/** With `team`, its figures and disagreements are those of that session. */
export function toTeam(team?: number): Place {
  return { ...NO_IMAGE, screen: 'team', session: undefined, team };
}

export function toWork(session: number): Place {
  return { ...NO_IMAGE, screen: 'review', mode: undefined, session };
}

export function toEditor(image: number): Place {
  return { ...NO_IMAGE, screen: 'review', mode: undefined, session: undefined, image };
}

export function formatDispute(dispute: { session_id: number; image: { id: number } }): string {
  return `${dispute.session_id}_${dispute.image.id}`;
}

export function parseDispute(text?: string): { session_id: number; image_id: number } | undefined {
  const [, session, image] = text?.match(/^(\d{1,9})_(\d{1,9})$/) ?? [];
  return image ? { session_id: Number(session), image_id: Number(image) } : undefined;
}
