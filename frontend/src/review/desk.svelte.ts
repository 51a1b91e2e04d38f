import { SvelteMap } from 'svelte/reactivity';
import type { ApiError, ImageDetail } from '../api/client';
import { type Act, applyAct } from './acts';
import { loadImage, sendDecision } from './channel';
import { Outbox } from './outbox.svelte';

/** A decision, and the image that it is about. */
export interface Deed {
  image: Pick<ImageDetail, 'id' | 'name'>;
  act: Act;
}

/** A decision on its way to the server. */
interface Letter extends Deed {
  key: string;
  session?: number;
  undoes?: Letter;
  /** The server's id for it, and the image after it, once saved. */
  saved?: { id: number; image: ImageDetail };
}

/** What one key or click did, and one undo takes back. */
export interface Step {
  title: string;
  /** Its images as they were, if they were loaded. */
  before: ImageDetail[];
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
  refusals: { image: Deed['image']; message: string }[] = $state.raw([]);

  constructor(
    private readonly project: string,
    private readonly onsaved: (imageId: number) => void,
    private readonly session: () => number | undefined,
  ) {}

  async load(id: number): Promise<void> {
    const { data, error } = await loadImage(this.project, id, this.session());
    if (error) {
      this.failures.set(id, error);
      if (error.status === 404 && !this.#unsaved(id)) this.images.delete(id);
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
    this.decideAll(
      title,
      acts.map((act) => ({ image, act })),
    );
  }

  /** One step over any number of images, which need not be loaded. */
  decideAll(title: string, deeds: Deed[]): void {
    this.undone = [];
    this.#perform(title, deeds);
  }

  undo(): Step | undefined {
    const step = this.done.at(-1);
    if (!step) return;
    this.done = this.done.slice(0, -1);
    this.undone = [...this.undone, step];
    for (const letter of step.letters.toReversed()) {
      const { id } = letter.image;
      const before = step.before.find((image) => image.id === id);
      if (before)
        this.images.set(id, { ...before, revision: (this.images.get(id) ?? before).revision });
      else this.images.delete(id);
      this.#post({ image: letter.image, act: { kind: 'undo' } }, letter);
    }
    return step;
  }

  redo(): Step | undefined {
    const step = this.undone.at(-1);
    if (!step) return;
    this.undone = this.undone.slice(0, -1);
    this.#perform(step.title, step.letters);
    return step;
  }

  #perform(title: string, deeds: Deed[]): void {
    const before = deeds.flatMap(({ image }) => this.images.get(image.id) ?? []);
    const letters = deeds.map((deed) => {
      const image = this.images.get(deed.image.id);
      if (image) this.images.set(image.id, applyAct(image, deed.act));
      return this.#post(deed);
    });
    this.done = [...this.done, { title, before, letters }];
  }

  #post({ image, act }: Deed, undoes?: Letter): Letter {
    const session = undoes ? undoes.session : this.session();
    const letter = { key: crypto.randomUUID(), image, act, session, undoes };
    this.outbox.add(letter);
    return letter;
  }

  async #send(letter: Letter): Promise<ApiError | undefined> {
    const { key, image, act, undoes } = letter;
    if (undoes && !undoes.saved) return; // It was refused, so there is nothing to take back.
    const { revision } = this.images.get(image.id) ?? {};
    const body = { ...act, key, image_id: image.id, undoes: undoes?.saved?.id, revision };
    const { data, error } = await sendDecision(this.project, body, letter.session);
    letter.saved = data;
    return error;
  }

  #finished({ image, saved }: Letter, refusal?: ApiError): void {
    if (refusal) this.refusals = [...this.refusals, { image, message: refusal.message }];
    if (!saved) {
      const stands = (step: Step) =>
        step.letters.some((letter) => letter.saved || this.outbox.pending.includes(letter));
      this.done = this.done.filter(stands);
      void this.load(image.id);
      return;
    }
    const shown = this.images.get(image.id);
    if (!this.#unsaved(image.id)) this.images.set(image.id, saved.image);
    else if (shown) this.images.set(image.id, { ...shown, revision: saved.image.revision });
    this.onsaved(image.id);
  }

  #unsaved(id: number): boolean {
    return this.outbox.pending.some((letter) => letter.image.id === id);
  }
}
