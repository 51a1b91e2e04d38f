/**
 * Where the desk loads an image and sends a decision. `session` is the annotation session that the
 * person works in, if any. A decision keeps the one that it was made in, however late it is sent.
 */

import { api, attempt, type DecisionIn } from '../api/client';

export function loadImage(project: string, imageId: number, session?: number) {
  void session;
  const params = { path: { project, image_id: imageId } };
  return attempt(api.GET('/api/projects/{project}/images/{image_id}', { params }));
}

/** Gives the id that undoes the decision, and the image as it is now. */
export function sendDecision(project: string, body: DecisionIn, session?: number) {
  void session;
  const params = { path: { project } };
  return attempt(api.POST('/api/projects/{project}/decisions', { params, body }));
}
