import { on } from 'svelte/events';
import { api, attempt } from '../api/client';
import type { Project } from '../shell/project.svelte';
import { Pace } from './pace';

const MOVE_MS = 500;
/** The server forgets a tab after 45 seconds. */
const AGAIN_MS = 20_000;

/** Tell colleagues where this tab is, or with no place that it has left. Call it in a component. */
export function shareWhereabouts(
  project: Project,
  place: () => { screen: string; image_id?: number } | undefined,
): void {
  const tab = crypto.randomUUID();
  const params = { path: { project: project.name } };
  const say = (where?: ReturnType<typeof place>) => {
    const body = { tab, ...where };
    void attempt(api.PUT('/api/projects/{project}/presence', { params, body, keepalive: true }));
  };
  const moves = new Pace(MOVE_MS, () => say(place()));
  const content = $derived(project.outage ? undefined : JSON.stringify(place() ?? {}));

  $effect(() => {
    if (content === undefined) return;
    moves.call();
    const timer = setInterval(() => place() && moves.call(), AGAIN_MS);
    return () => clearInterval(timer);
  });
  $effect(() => on(window, 'pagehide', () => say()));
}
