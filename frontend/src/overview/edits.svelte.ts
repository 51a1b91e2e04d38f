import { api, type ApiError, attempt, type Rearrangement } from '../api/client';
import type { Desk } from '../review/desk.svelte';
import { Outbox } from '../review/outbox.svelte';
import type { Project } from '../shell/project.svelte';

interface Step {
  title: string;
  /** What to send next: the edit, then what undoes it, then what redoes it. None once refused. */
  next?: Rearrangement;
  /** How many decisions stood when it was made, which orders the two kinds for undo. */
  decisions: number;
}

/** People's names, moves and pins: saved in order, tried again if need be, and undoable. */
export class Edits {
  readonly outbox = new Outbox<Step>(
    (step) => this.#send(step),
    (step, refusal) => this.#finished(step, refusal),
  );
  /** What happened last, and whether it was an undo. */
  last: { title: string; undone: boolean } | undefined = $state.raw();
  #done: Step[] = [];
  #undone: Step[] = [];

  constructor(
    private readonly project: Project,
    private readonly desk: Pick<Desk, 'done'>,
  ) {}

  /** Whether an edit is more recent than the last decision. */
  get undoesNext(): boolean {
    return (this.#done.at(-1)?.decisions ?? -1) >= this.desk.done.length;
  }

  get redoesNext(): boolean {
    return this.#undone.at(-1)?.decisions === this.desk.done.length;
  }

  make(title: string, edit: Rearrangement): void {
    this.#undone = [];
    this.#post({ title, next: edit, decisions: this.desk.done.length }, this.#done);
  }

  undo(): void {
    this.#post(this.#done.pop(), this.#undone);
  }

  redo(): void {
    this.#post(this.#undone.pop(), this.#done);
  }

  #post(step: Step | undefined, pile: Step[]): void {
    if (!step) return;
    pile.push(step);
    this.last = { title: step.title, undone: pile === this.#undone };
    this.outbox.add(step);
  }

  async #send(step: Step): Promise<ApiError | undefined> {
    if (!step.next) return;
    const params = { path: { project: this.project.name } };
    const { data, error } = await attempt(
      api.POST('/api/projects/{project}/workbench/edits', { params, body: step.next }),
    );
    if (data) step.next = data.undo;
    return error;
  }

  #finished(step: Step, refusal?: ApiError): void {
    if (refusal) {
      this.project.refusal = refusal.message;
      this.last = step.next = undefined;
      this.#done = this.#done.filter((other) => other !== step);
      this.#undone = this.#undone.filter((other) => other !== step);
    }
    this.project.touch();
  }
}
