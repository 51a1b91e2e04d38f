import { SvelteMap } from 'svelte/reactivity';
import { api, type ApiError, attempt, type ImageDetail } from '../api/client';
import { type Act, applyAct } from './acts';
import { Outbox } from './outbox.svelte';

/** A decision on its way to the server. */
interface Letter {
  key: string;
  imageId: number;
  act: Act;
  undoes?: Letter;
  /** The server's id for it, and the image after it, once saved. */
  saved?: { id: number; image: ImageDetail };
}

/** What one key or click did, and one undo takes back. */
export interface Step {
  title: string;
  before: ImageDetail;
  letters: Letter[];
}

/** The images as this person sees them: what the server has, with their unsaved decisions. */
export class Desk {
  readonly images = new SvelteMap<number, ImageDetail>();
  readonly failures = new SvelteMap<number, ApiError>();
  readonly outbox = new Outbox<Letter>(
    (letter) => this.#send(letter),
    (letter, refusal) => this.#finished(letter, refusal),
  );
  done: Step[] = $state.raw([]);
  undone: Step[] = $state.raw([]);
  /** Decisions that the server would not take. They stay until the person dismisses them. */
  refusals: { image: ImageDetail; message: string }[] = $state.raw([]);

  constructor(
    private readonly project: string,
    private readonly onsaved: (imageId: number) => void,
  ) {}

  async load(id: number): Promise<void> {
    const params = { path: { project: this.project, image_id: id } };
    const request = api.GET('/api/projects/{project}/images/{image_id}', { params });
    const { data, error } = await attempt(request);
    if (error) {
      this.failures.set(id, error);
      return;
    }
    this.failures.delete(id);
    const overtaken = data.revision < (this.images.get(id)?.revision ?? 0);
    if (!overtaken && !this.#unsaved(id)) this.images.set(id, data);
  }

  /** Drop what an earlier round said, but for the image in view and those with unsaved work. */
  forgetAllBut(kept?: number): void {
    for (const id of [...this.images.keys()])
      if (id !== kept && !this.#unsaved(id)) this.images.delete(id);
  }

  decide(image: ImageDetail, title: string, acts: Act[]): void {
    this.undone = [];
    this.#perform(image, title, acts);
  }

  undo(): Step | undefined {
    const step = this.done.at(-1);
    if (!step) return;
    this.done = this.done.slice(0, -1);
    this.undone = [...this.undone, step];
    const { id } = step.before;
    const { revision } = this.images.get(id) ?? step.before;
    this.images.set(id, { ...step.before, revision });
    for (const letter of step.letters.toReversed()) this.#post(id, { kind: 'undo' }, letter);
    return step;
  }

  redo(): Step | undefined {
    const step = this.undone.at(-1);
    if (!step) return;
    this.undone = this.undone.slice(0, -1);
    const acts = step.letters.map((letter) => letter.act);
    this.#perform(this.images.get(step.before.id) ?? step.before, step.title, acts);
    return step;
  }

  #perform(before: ImageDetail, title: string, acts: Act[]): void {
    this.images.set(before.id, acts.reduce(applyAct, before));
    const letters = acts.map((act) => this.#post(before.id, act));
    this.done = [...this.done, { title, before, letters }];
  }

  #post(imageId: number, act: Act, undoes?: Letter): Letter {
    const letter = { key: crypto.randomUUID(), imageId, act, undoes };
    this.outbox.add(letter);
    return letter;
  }

  async #send(letter: Letter): Promise<ApiError | undefined> {
    const { key, imageId, act, undoes } = letter;
    if (undoes && !undoes.saved) return; // It was refused, so there is nothing to take back.
    const { revision } = this.images.get(imageId) ?? {};
    const { data, error } = await attempt(
      api.POST('/api/projects/{project}/decisions', {
        params: { path: { project: this.project } },
        body: { ...act, key, image_id: imageId, undoes: undoes?.saved?.id, revision },
      }),
    );
    letter.saved = data;
    return error;
  }

  #finished({ imageId, saved }: Letter, refusal?: ApiError): void {
    const image = this.images.get(imageId);
    if (image && refusal) this.refusals = [...this.refusals, { image, message: refusal.message }];
    if (!saved) {
      const stands = (step: Step) =>
        step.letters.some((letter) => letter.saved || this.outbox.pending.includes(letter));
      this.done = this.done.filter(stands);
      void this.load(imageId);
      return;
    }
    const ahead = image && this.#unsaved(imageId);
    this.images.set(imageId, ahead ? { ...image, revision: saved.image.revision } : saved.image);
    this.onsaved(imageId);
  }

  #unsaved(id: number): boolean {
    return this.outbox.pending.some((letter) => letter.imageId === id);
  }
}
