import { api } from '../api/client';
import { Read } from '../api/read.svelte';
import type { Project } from '../shell/project.svelte';
import { me } from './me.svelte';

const TITLES = { train: 'The update failed', tune: 'Tuning failed', import: 'The import failed' };

/**
 * What to say of the project's failed job. Call it while a component starts.
 *
 * Every member gets the same summary, with its paths cut short, so an administrator asks for more.
 */
export function watchFailure(project: Project): () => { title: string; reason: string | null } {
  const job = $derived(project.summary.job);
  const whole = new Read(
    { version: '' },
    () => (me.admin && job?.error?.includes('…/') ? job.id : undefined),
    (job_id) => api.GET('/api/admin/jobs/{job_id}', { params: { path: { job_id } } }),
  );
  return () => ({
    title: TITLES[job?.kind ?? 'train'],
    reason: (whole.stale ? null : whole.data?.error) ?? job?.error ?? null,
  });
}
