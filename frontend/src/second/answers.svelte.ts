import { api, type ApiError, attempt, type Flag } from '../api/client';
import type { Desk, Step } from '../review/desk.svelte';
import { Outbox } from '../review/outbox.svelte';
import type { Project } from '../shell/project.svelte';
import { type Change, fixName, type Standing } from './flags';

interface Answer extends Change {
  title: string;
  /** The decision, if it was a fix. */
  step?: Step;
}

/** People's answers to flags: shown at once, saved in order, and undoable. */
export class Answers {
  /** For dismissals. A fix is a decision, and goes through the desk's outbox. */
  readonly outbox = new Outbox<Change>(
    (change) => this.#send(change),
    (_, refusal) => {
      if (refusal) this.project.refusal = refusal.message;
    },
  );
  /** Those that the server's list may not show yet. */
  changes: Change[] = $state.raw([]);
  /** What was done last. */
  status: string | undefined = $state();
  #done: Answer[] = $state.raw([]);
  #undone: Answer[] = $state.raw([]);

  constructor(
    private readonly project: Project,
    private readonly desk: Desk,
  ) {}

  readonly unsaved = $derived.by(
    () => this.outbox.pending.length + this.desk.outbox.pending.length,
  );

  /** A fix may have been refused, undone elsewhere, or buried under later decisions. */
  readonly undoable = $derived.by(() => {
    const last = this.#done.findLast(({ step }) => !step || this.desk.done.includes(step));
    return !last?.step || last.step === this.desk.done.at(-1) ? last : undefined;
  });

  readonly redoable = $derived.by(() => this.#undone.at(-1));

  /** Resolves to whether the flag has its new standing. */
  answer(flag: Flag, standing: Standing): Promise<boolean> {
    this.#undone = [];
    return this.#perform({ flag, standing });
  }

  undo(): Flag | undefined {
    const answer = this.undoable;
    if (!answer) return;
    this.#done = this.#done.slice(0, this.#done.indexOf(answer));
    this.#undone = [...this.#undone, answer];
    const back: Change = { ...answer, standing: answer.standing === 'open' ? 'dismissed' : 'open' };
    if (answer.step) this.desk.undo();
    else this.outbox.add(back);
    this.#show(back, `Undone: ${answer.title}`);
    return answer.flag;
  }

  redo(): void {
    const answer = this.redoable;
    this.#undone = this.#undone.slice(0, -1);
    if (answer) void this.#perform(answer);
  }

  /** Call it when the server's list arrives. */
  caughtUp(): void {
    if (!this.unsaved) this.changes = [];
  }

  async #perform({ flag, standing }: Change): Promise<boolean> {
    const { fix, crop } = flag;
    let title = standing === 'open' ? 'Flag it again' : 'It is right';
    let step: Step | undefined;
    if (standing === 'fixed') {
      if (!this.desk.images.has(crop.image_id)) await this.desk.load(crop.image_id);
      const image = this.desk.images.get(crop.image_id);
      if (!image) this.project.refusal = this.desk.failures.get(crop.image_id)?.message;
      const answered = this.changes.some((c) => c.flag.key === flag.key && c.standing !== 'open');
      if (!fix || !image || answered) return false;
      title = fixName(fix, (id) => this.project.labelName(id));
      this.desk.decide(image, title, [fix]);
      step = this.desk.done.at(-1);
    } else this.outbox.add({ flag, standing });
    title = `${title} (${crop.image_name})`;
    this.#done = [...this.#done, { flag, standing, title, step }];
    this.#show({ flag, standing }, title);
    return true;
  }

  #show(change: Change, status: string): void {
    this.changes = [...this.changes.filter(({ flag }) => flag.key !== change.flag.key), change];
    this.status = status;
  }

  async #send({ flag, standing }: Change): Promise<ApiError | undefined> {
    const path = '/api/projects/{project}/second-look/dismissals/{key}';
    const params = { path: { project: this.project.name, key: flag.key } };
    const request = standing === 'open' ? api.DELETE(path, { params }) : api.PUT(path, { params });
    return (await attempt(request)).error;
  }
}
