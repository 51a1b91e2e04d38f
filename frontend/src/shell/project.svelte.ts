import { me } from '../account/me.svelte';
import {
  api,
  ApiError,
  attempt,
  type Colleague,
  type DecisionNews,
  type Job,
  type ProjectSummary,
} from '../api/client';
import { listen, type News } from '../live/events';
import { Hand } from '../live/hand';
import { Pace } from '../live/pace';

/** The least times between two rounds of requests, by what calls for them. */
const OWN_MS = 400;
const TEAM_MS = 2000;
const COLLEAGUES_MS = 10_000;

/** One project's summary and people, kept current by the server's events. */
export class Project {
  summary: ProjectSummary;
  /** Why the summary may be out of date. */
  outage: ApiError | undefined = $state.raw();
  /** Why an update could not be started or cancelled. */
  refusal: string | undefined = $state();
  starting = $state(false);
  /** Everybody who has the project open, this person too. */
  present: Colleague[] = $state.raw([]);
  /** Changes with the topic "team" and with decisions, every two seconds at most. */
  teamVersion = $state(0);
  /** Called with each batch of decisions, this person's too. */
  ondecisions: (news: DecisionNews) => void = () => {};
  readonly name: string;
  #edits = $state(0);
  #overhauls = $state(0);
  #marks: Record<string, string> | undefined;
  #lastId: number | undefined;
  readonly #hand = new Hand();
  readonly #paces = {
    own: new Pace(OWN_MS, () => this.touch()),
    team: new Pace(TEAM_MS, () => (this.teamVersion += 1)),
    edits: new Pace(
      OWN_MS,
      () => this.touch(),
      () => this.#hand.busy,
    ),
    colleagues: new Pace(
      COLLEAGUES_MS,
      () => this.touch(),
      () => this.#hand.busy || this.#hand.aiming,
    ),
  };

  constructor(summary: ProjectSummary) {
    this.summary = $state.raw(summary);
    this.name = summary.name;
  }

  /** Changes with the round, with imports and merges, and when images are held out. */
  readonly footing = $derived.by(() => {
    const { round, images, test_images, captions } = this.summary;
    return [round?.number, images, test_images, captions, this.#overhauls].join();
  });

  /**
   * Changes whenever what the server has to say of the project may have. Colleagues' work counts
   * only now and then, and not while the pointer is in use: views would reshuffle under it.
   */
  readonly version = $derived.by(() =>
    JSON.stringify([this.footing, this.summary.labels, this.#edits]),
  );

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
    const stops = [this.#hand.watch(), listen(this.name, (news) => this.#hear(news))];
    return () => stops.forEach((stop) => stop());
  }

  #hear(news: News): void {
    if (news.name === 'outage') {
      this.outage = new ApiError(news.data.message, news.data.status);
      this.present = [];
    } else if (news.name === 'message') {
      this.summary = news.data;
      this.outage = undefined;
    } else if (news.name === 'presence') this.present = news.data.people;
    else if (news.name === 'changes') this.#changed(news.data.marks);
    else this.#decided(news.data);
  }

  #changed(marks: Record<string, string>): void {
    const known = this.#marks ?? marks;
    this.#marks = marks;
    for (const topic of Object.keys(marks).filter((one) => marks[one] !== known[one])) {
      if (topic === 'team') this.#paces.team.call();
      else if (topic === 'imports' || topic === 'merges') this.#overhauls += 1;
      else if (topic === 'rounds') this.#paces.own.call();
      else this.#paces.edits.call();
    }
  }

  #decided(news: DecisionNews): void {
    const { own, edits, colleagues, team } = this.#paces;
    const authors = news.items.map(({ author_id }) => author_id);
    const missed = !news.whole && this.#lastId !== undefined && this.#lastId !== news.last_id;
    this.#lastId = news.last_id;
    if (authors.some((id) => id === me.id)) own.call();
    if (authors.some((id) => id !== me.id)) colleagues.call();
    if (missed) edits.call();
    if (missed || authors.length) team.call();
    this.ondecisions(news);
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
