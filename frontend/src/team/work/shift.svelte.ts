import { api, type ApiError, attempt } from '../../api/client';
import { keyOf } from '../../review/marks';
import { Outbox } from '../../review/outbox.svelte';
import type { Review, Stop } from '../../review/review.svelte';
import type { Batch } from '../types';

type Errand = { kind: 'deal'; skipped: boolean } | { kind: 'done' | 'skip'; imageId: number };

const BATCH = '/api/projects/{project}/sessions/{session_id}/batch';

/** A batch that is given back must be so before the next one is asked for. */
let left: Promise<unknown> = Promise.resolve();

/** One person's time in a session: their batch, and their way through it. */
export class Shift {
  /** Why the server would not deal, or take an image as done. */
  refusal: ApiError | undefined = $state.raw();
  readonly outbox = new Outbox<Errand>(
    (errand) => this.#send(errand),
    (errand, refusal) => this.#arrived(errand, refusal),
  );
  /** Whether the last deal gave nothing. */
  idle = $state(false);
  #batch: Batch | undefined = $state.raw();
  #over = false;

  constructor(
    readonly review: Review,
    private readonly id: number,
  ) {}

  /** What the server last said, with what is still on its way there. */
  readonly items = $derived.by(() =>
    (this.#batch?.items ?? []).map((item) => {
      const own = (one: Errand) => one.kind !== 'deal' && one.imageId === item.image.id;
      const errand = item.state === 'finished' ? undefined : this.outbox.pending.findLast(own);
      if (!errand) return item;
      return { ...item, state: errand.kind === 'done' ? 'finished' : 'skipped' } as typeof item;
    }),
  );
  readonly held = $derived(this.items.filter(({ state }) => state === 'held'));
  readonly current = $derived.by(() =>
    this.items.find(({ image }) => image.id === this.review.imageId),
  );
  /** Each image opens on its best detection of the label that is to be checked. */
  readonly stops: Stop[] = $derived.by(() =>
    this.items.map(({ image }) => {
      const found = image.detections.find((one) => one.label_id === this.goal?.label_id);
      return { id: image.id, arrival: found && { box: keyOf(found) } };
    }),
  );

  get batch(): Batch | undefined {
    return this.#batch;
  }

  get goal(): Batch['session'] | undefined {
    return this.#batch?.session;
  }

  get dealing(): boolean {
    return this.outbox.pending.some(({ kind }) => kind === 'deal');
  }

  deal(skipped = false): void {
    if (!this.dealing) this.outbox.add({ kind: 'deal', skipped });
  }

  /** Be done with the image in view, or skip it, and open the next one that waits. */
  pass(kind: 'done' | 'skip'): void {
    const { current } = this;
    const from = this.items.findIndex((item) => item === current);
    if (current && current.state !== 'finished')
      this.outbox.add({ kind, imageId: current.image.id });
    const next = this.items.slice(from + 1).find(({ state }) => state === 'held') ?? this.held[0];
    if (next) return this.open(next.image.id);
    this.review.close();
    this.deal();
  }

  open(imageId: number): void {
    this.review.open(imageId, this.stops.find(({ id }) => id === imageId)?.arrival);
  }

  /** Hear of a closed session, a lost lease or images that have come free. It renews nothing. */
  async look(): Promise<void> {
    const before = this.#batch;
    if (!before || this.#over || this.outbox.pending.length) return;
    const waits = this.review.imageId === undefined && !this.held.length;
    if (waits && before.open !== 0 && !before.session.closed_at) return this.deal();
    const { data } = await attempt(api.GET(BATCH, { params: { path: this.#path } }));
    if (data && this.#batch === before && !this.outbox.pending.length) this.#batch = data;
  }

  /** Give the rest back, once all work is saved. */
  leave(): void {
    this.#over = true;
    const saved = Promise.all([this.outbox.flushed(), this.review.desk.outbox.flushed()]);
    left = saved.then(() => this.giveBack());
  }

  /** The request outlives the page. */
  async giveBack(): Promise<void> {
    if (this.#batch?.items.some(({ state }) => state === 'held'))
      await attempt(api.DELETE(BATCH, { params: { path: this.#path }, keepalive: true }));
  }

  get #path() {
    return { project: this.review.project.name, session_id: this.id };
  }

  async #send(errand: Errand): Promise<ApiError | undefined> {
    if (errand.kind === 'deal' && this.#over) return;
    // An answer is compared as soon as it is done, so its decisions must be there first.
    await (errand.kind === 'deal' ? left : this.review.desk.outbox.flushed());
    const { data, error } = await attempt(this.#request(errand));
    if (data) this.#batch = data;
    return error;
  }

  #request(errand: Errand) {
    if (errand.kind === 'deal')
      return api.POST(BATCH, { params: { path: this.#path, query: { skipped: errand.skipped } } });
    const params = { path: { ...this.#path, image_id: errand.imageId } };
    const image = '/api/projects/{project}/sessions/{session_id}/images/{image_id}';
    return api.POST(`${image}/${errand.kind}`, { params });
  }

  #arrived({ kind }: Errand, refusal?: ApiError): void {
    if (this.#over) return;
    this.refusal = refusal;
    if (kind === 'deal') this.idle = !this.held.length;
    if (kind !== 'deal' || this.current?.state === 'held') return;
    const first = this.stops.find(({ id }) => id === this.held[0]?.image.id);
    if (first || !this.current)
      this.review.address.amend({ image: first?.id, box: first?.arrival?.box });
  }
}
