import { api } from '../api/client';
import { Read } from '../api/read.svelte';
import type { Project } from './project.svelte';

/** The round that the last update made and did not make current. Call it while a component starts. */
export function watchHeldBack(project: Project) {
  const fruitless = $derived.by(() => {
    const { job, round } = project.summary;
    if (job?.kind !== 'train' || job.state !== 'done' || !round) return undefined;
    return Date.parse(round.created_at) < Date.parse(job.created_at) ? job.id : undefined;
  });
  // No decision changes the answer, so it does not follow the project's version.
  const history = new Read(
    { version: '' },
    () => fruitless,
    () =>
      api.GET('/api/projects/{project}/history', { params: { path: { project: project.name } } }),
  );
  return () => {
    const last = history.stale ? undefined : history.data?.at(-1);
    return last?.held_back && !last.current ? last : undefined;
  };
}
