/**
 * Where the desk loads an image and sends a decision. `session` is the annotation session that the
 * person works in, if any. A decision keeps the one that it was made in, however late it is sent.
 */

import { api, attempt, type DecisionIn } from '../api/client';

const SESSION = '/api/projects/{project}/sessions/{session_id}';

/** By image, the decisions that sessions have answered. A blind answer leaves `revision` as it is. */
const answered = new Map<number, number>();

export async function loadImage(project: string, imageId: number, session?: number) {
  const path = { project, image_id: imageId };
  if (session === undefined)
    return attempt(api.GET('/api/projects/{project}/images/{image_id}', { params: { path } }));
  const params = { path: { ...path, session_id: session } };
  for (;;) {
    const before = answered.get(imageId);
    const loaded = await attempt(api.GET(`${SESSION}/images/{image_id}`, { params }));
    if (answered.get(imageId) === before) return loaded;
  }
}

/** Gives the id that undoes the decision, and the image as it is now. */
export async function sendDecision(project: string, body: DecisionIn, session?: number) {
  const path = { project };
  if (session === undefined)
    return attempt(api.POST('/api/projects/{project}/decisions', { params: { path }, body }));
  const params = { path: { ...path, session_id: session } };
  const saved = await attempt(api.POST(`${SESSION}/decisions`, { params, body }));
  answered.set(body.image_id, (answered.get(body.image_id) ?? 0) + 1);
  return saved;
}
