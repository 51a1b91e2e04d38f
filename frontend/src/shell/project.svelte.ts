import { api, type ApiError, attempt, type Job, type ProjectSummary } from '../api/client';

const RECONNECT_MS = 2000;

/** One project's summary, kept current by the server's events. */
export class Project {
  summary: ProjectSummary;
  /** Why the summary may be out of date. */
  outage: ApiError | undefined = $state.raw();
  /** Why an update could not be started or cancelled. */
  refusal: string | undefined = $state();
  starting = $state(false);
  readonly name: string;
  #edits = $state(0);

  constructor(summary: ProjectSummary) {
    this.summary = $state.raw(summary);
    this.name = summary.name;
  }

  /** Changes with the round, and when images or captions come, go or are held out. */
  readonly footing = $derived.by(() => {
    const { round, images, test_images, captions } = this.summary;
    return [round?.number, images, test_images, captions].join();
  });

  /** Changes whenever what the server has to say of the project may have. */
  readonly version = $derived.by(() => {
    const { labels, gold_images, unlearned_decisions, mismatched_images } = this.summary;
    const counts = [gold_images, unlearned_decisions, mismatched_images];
    return JSON.stringify([this.footing, counts, labels, this.#edits]);
  });

  /** Have every `Read` ask again, after a change that the summary does not show. */
  touch(): void {
    this.#edits += 1;
  }

  get activeJob(): Job | undefined {
    const { job } = this.summary;
    return job?.state === 'queued' || job?.state === 'running' ? job : undefined;
  }

  labelName(id: number): string {
    return this.summary.labels.find((label) => label.id === id)?.name ?? `label ${id}`;
  }

  /** Follow the server's events until the returned function is called. */
  watch(): () => void {
    let source: EventSource;
    let timer: number | undefined;
    const connect = () => {
      source = new EventSource(`/api/projects/${encodeURIComponent(this.name)}/events`);
      source.onmessage = (event: MessageEvent<string>) => {
        this.summary = JSON.parse(event.data);
        this.outage = undefined;
      };
      source.onerror = async () => {
        source.close();
        timer = window.setTimeout(connect, RECONNECT_MS);
        // An event stream does not tell why it failed; a plain request does.
        this.outage = (await fetchSummary(this.name)).error;
      };
    };
    connect();
    return () => {
      source.close();
      clearTimeout(timer);
    };
  }

  /** Start a round once `saved` resolves, so that it learns every decision made so far. */
  async update(saved: Promise<void>): Promise<void> {
    if (this.starting || this.activeJob) return;
    this.starting = true;
    await saved;
    const params = { path: { project: this.name } };
    const { data, error } = await attempt(api.POST('/api/projects/{project}/jobs', { params }));
    this.refusal = error?.message;
    if (data && data.id !== this.summary.job?.id) this.summary = { ...this.summary, job: data };
    this.starting = false;
  }

  async cancel(job: Job): Promise<void> {
    const params = { path: { project: this.name, job_id: job.id } };
    const request = api.POST('/api/projects/{project}/jobs/{job_id}/cancel', { params });
    this.refusal = (await attempt(request)).error?.message;
  }
}

export function fetchSummary(project: string) {
  return attempt(api.GET('/api/projects/{project}', { params: { path: { project } } }));
}
