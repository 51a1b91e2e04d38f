import { api, attempt, type WordDecisionIn } from '../api/client';
import type { Project } from '../shell/project.svelte';

/** Store a decision, and have every view ask again. Returns why it was not stored. */
export async function save(project: Project, body: WordDecisionIn) {
  const params = { path: { project: project.name } };
  const request = api.POST('/api/projects/{project}/word-decisions', { params, body });
  const { error } = await attempt(request);
  if (!error || error.final) project.touch();
  return error;
}
