/**
 * A project's events. A browser has six connections to a server, so its tabs share one stream: the
 * tab that holds the lock listens and passes on what it hears, and another takes over when it goes.
 */

import { me } from '../account/me.svelte';
import { api, attempt, type DecisionNews, type ProjectSummary } from '../api/client';
import type { components } from '../api/schema';

export type News =
  | { name: 'message'; data: ProjectSummary }
  | { name: 'presence'; data: components['schemas']['PresenceNews'] }
  | { name: 'changes'; data: components['schemas']['ChangeNews'] }
  | { name: 'decisions'; data: DecisionNews }
  | { name: 'outage'; data: { message: string; status: number } };

const NAMES = ['message', 'presence', 'changes', 'decisions'] as const;
const RECONNECT_MS = 2000;
const NEWCOMER = 'newcomer';

/** Hear the project's state and then its changes, until the returned function is called. */
export function listen(project: string, hear: (news: News) => void): () => void {
  const name = `capsight-events:${me.id}:${project}`;
  const tabs = new BroadcastChannel(name);
  const stop = new AbortController();
  /** The newest of each name, oldest first. */
  const state = new Map<News['name'], News>();
  let leads = false;

  function note(news: News) {
    state.delete(news.name);
    state.set(news.name, news);
    if (news.name === 'message') state.delete('outage');
    hear(news);
  }

  function lastId() {
    const news = state.get('decisions');
    return news?.name === 'decisions' ? news.data.last_id : undefined;
  }

  function spread(news: News) {
    note(news);
    tabs.postMessage(news);
  }

  tabs.onmessage = ({ data }: MessageEvent<News | typeof NEWCOMER>) => {
    if (data !== NEWCOMER) note(data);
    else if (leads) for (const news of state.values()) tabs.postMessage(asFirstHeard(news));
  };
  tabs.postMessage(NEWCOMER);
  navigator.locks
    .request(name, { signal: stop.signal }, async () => {
      leads = true;
      while (!stop.signal.aborted) await follow(project, lastId(), spread, stop.signal);
    })
    .catch(() => {}); // It was stopped while it waited for the lock.

  return () => {
    stop.abort();
    tabs.close();
  };
}

function asFirstHeard(news: News): News {
  if (news.name !== 'decisions') return news;
  return { name: news.name, data: { ...news.data, items: [], whole: false } };
}

/** One connection. Resolves when it is time for the next, or at once when it is stopped. */
function follow(
  project: string,
  after: number | undefined,
  hear: (news: News) => void,
  signal: AbortSignal,
): Promise<void> {
  const query = after === undefined ? '' : `?after=${after}`;
  const source = new EventSource(`/api/projects/${encodeURIComponent(project)}/events${query}`);
  for (const name of NAMES)
    source.addEventListener(name, (event) => hear({ name, data: JSON.parse(event.data) }));
  return new Promise((resolve) => {
    let over = false;
    const end = () => {
      over = true;
      source.close();
      signal.removeEventListener('abort', end);
      resolve();
    };
    signal.addEventListener('abort', end);
    source.onerror = async () => {
      source.close();
      setTimeout(end, RECONNECT_MS);
      // An event stream does not tell why it failed; a plain request does.
      const params = { path: { project } };
      const { error } = await attempt(api.GET('/api/projects/{project}/rounds', { params }));
      if (error && !over)
        hear({ name: 'outage', data: { message: error.message, status: error.status } });
    };
  });
}
