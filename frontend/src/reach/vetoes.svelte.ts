import { api, type ApiError, attempt, type ReachedBox } from '../api/client';
import { Outbox } from '../review/outbox.svelte';
import type { Project } from '../shell/project.svelte';

interface Veto {
  decision: number;
  /** Without it, all that the decision reaches. */
  box?: ReachedBox;
  vetoed: boolean;
}

const subjectOf = (decision: number, box?: ReachedBox) =>
  box ? `${box.image.id}/${box.crop.box}` : `${decision}`;

/** Vetoes and their withdrawals: shown at once, and saved in order. */
export class Vetoes {
  readonly outbox = new Outbox<Veto>(
    (veto) => this.#send(veto),
    (_, refusal) => this.#finished(refusal),
  );
  /** Those that the server's list may not show yet. */
  #recent: Veto[] = $state.raw([]);

  constructor(private readonly project: Project) {}

  set(vetoed: boolean, decision: number, box?: ReachedBox): void {
    const veto = { decision, box, vetoed };
    this.#recent = [...this.#recent, veto];
    this.outbox.add(veto);
  }

  /** What was just said of a decision or of one of its boxes, if anything. */
  said(decision: number, box?: ReachedBox): boolean | undefined {
    const subject = subjectOf(decision, box);
    return this.#recent.findLast((one) => subjectOf(one.decision, one.box) === subject)?.vetoed;
  }

  /** Call it when the server's list arrives. */
  caughtUp(): void {
    if (!this.outbox.pending.length) this.#recent = [];
  }

  async #send({ decision, box, vetoed }: Veto): Promise<ApiError | undefined> {
    const params = { path: { project: this.project.name, decision_id: decision } };
    const body = { vetoed, target: box && { image_id: box.image.id, box: box.crop.box } };
    const path = '/api/projects/{project}/decisions/{decision_id}/veto';
    return (await attempt(api.PUT(path, { params, body }))).error;
  }

  #finished(refusal?: ApiError): void {
    if (refusal) this.project.refusal = refusal.message;
    if (!this.outbox.pending.length) this.project.touch();
  }
}
