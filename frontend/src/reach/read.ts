import { api } from '../api/client';
import { Read } from '../api/read.svelte';
import type { Project } from '../shell/project.svelte';
import type { Scope } from './scope';

export function readReach(
  project: Project,
  question: () => (Scope & { offset?: number; limit: number }) | undefined,
) {
  return new Read(project, question, (query) =>
    api.GET('/api/projects/{project}/reach', {
      params: { path: { project: project.name }, query },
    }),
  );
}
