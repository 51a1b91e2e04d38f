import { SvelteMap } from 'svelte/reactivity';
import { me } from '../account/me.svelte';
import type { ApiError, ImageDetail } from '../api/client';
import { type Act, applyAct } from './acts';
import { loadImage } from './channel';
import { Courier, type Receipt } from './courier';
import { Drawer } from './drawer';
import { type Deed, type Letter, passOn, type Refusal, withRefusal, withUnsaved } from './letters';
import { Outbox } from './outbox.svelte';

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
    (letter) => this.#finished(letter),
  );
  done: Step[] = $state.raw([]);
  undone: Step[] = $state.raw([]);
  refusals: Refusal[] = $state.raw([]);
  /** Whether the browser has stored what is unsent and refused, so that it outlasts the tab. */
  kept = $state(true);
  readonly #courier: Courier;
  readonly #drawer: Drawer;
  #receipt: Receipt = {};
  #held: number | undefined;
  /** Images of which the server has more to say, once the person is done with them. */
  #outdated: number[] = [];

  constructor(
    private readonly project: string,
    private readonly onsaved: (imageId: number) => void,
    private readonly session: () => number | undefined,
  ) {
    this.#courier = new Courier(project);
    this.#drawer = new Drawer(me.id, project);
  }

  /** Take over what this person's closed tabs have left, until the returned function is called. */
  inherit(): () => void {
    return this.#drawer.inherit(({ letters, refusals }) => {
      for (const letter of letters) this.outbox.add({ ...letter, inherited: true });
      for (const [id, shown] of this.images) {
        const own = letters.filter((one) => one.image.id === id && one.session === this.session());
        if (own.length) this.images.set(id, withUnsaved(shown, own));
      }
      this.refusals = [...this.refusals, ...refusals];
      this.#keep();
    });
  }

  async load(id: number): Promise<void> {
    const session = this.session();
    const { data, error } = await loadImage(this.project, id, session);
    if (session !== this.session()) return;
    const [shown, unsaved] = [this.images.get(id), this.#unsaved(id)];
    if (error) {
      this.failures.set(id, error);
      if (error.status === 404 && !unsaved.length) this.images.delete(id);
      return;
    }
    this.failures.delete(id);
    if (!shown) this.images.set(id, withUnsaved(data, unsaved));
    else if (data.revision < shown.revision) return;
    else if (!unsaved.length && this.#held !== id) this.images.set(id, data);
    else if (!this.#outdated.includes(id)) this.#outdated.push(id);
  }

  /** Leave an image as it is, as during a drag, until the returned function is called. */
  hold(id: number): () => void {
    this.#held = id;
    return () => {
      this.#held = undefined;
      queueMicrotask(() => this.#catchUp(id));
    };
  }

  /** Drop what an earlier round said, but for the image in view and those with unsaved work. */
  forgetAllBut(kept?: number): void {
    for (const id of [...this.images.keys()])
      if (id !== kept && !this.#unsaved(id).length) this.images.delete(id);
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
    for (const { image, key, saved, session } of step.letters.toReversed()) {
      const before = step.before.find(({ id }) => id === image.id);
      const revision = this.images.get(image.id)?.revision;
      if (before && session === this.session())
        this.images.set(image.id, { ...before, revision: revision ?? before.revision });
      else this.images.delete(image.id);
      this.#post({ image, act: { kind: 'undo' } }, { undoes: { key, id: saved?.id }, session });
    }
    this.#keep();
    return step;
  }

  redo(): Step | undefined {
    const step = this.undone.at(-1);
    if (!step) return;
    this.undone = this.undone.slice(0, -1);
    this.#perform(step.title, step.letters);
    return step;
  }

  /** Undo any decision in an image's history. It shows when the server has answered. */
  takeBack(image: Deed['image'], decisionId: number): void {
    this.#post({ image, act: { kind: 'undo' } }, { undoes: { id: decisionId } });
    this.#keep();
  }

  /** Answer a refusal: with no acts, let it go. They are made in sight of `image`. */
  settle(refusal: Refusal, title = '', acts: Act[] = [], image?: ImageDetail): void {
    this.refusals = this.refusals.filter((other) => other !== refusal);
    const deeds = acts.map((act) => ({ image: refusal.image, act }));
    const here = refusal.session === this.session();
    if (image && here && !this.#unsaved(image.id).length) this.images.set(image.id, image);
    if (acts.length)
      this.#perform(title, deeds, { session: refusal.session, revision: image?.revision });
    this.#keep();
  }

  #perform(title: string, deeds: Deed[], fields?: Partial<Letter>): void {
    const before = deeds.flatMap(({ image }) => this.images.get(image.id) ?? []);
    const letters = deeds.map((deed) => {
      const image = this.images.get(deed.image.id);
      if (image) this.images.set(image.id, applyAct(image, deed.act));
      return this.#post(deed, fields);
    });
    this.done = [...this.done, { title, before, letters }];
    this.#keep();
  }

  #post({ image: { id, name }, act }: Deed, fields?: Partial<Letter>): Letter {
    const letter: Letter = {
      key: crypto.randomUUID(),
      image: { id, name },
      act,
      session: this.session(),
      revision: this.images.get(id)?.revision,
      seen: [...(this.#unsaved(id).at(-1)?.seen ?? [])],
      ...fields,
    };
    this.outbox.add(letter);
    return letter;
  }

  async #send(letter: Letter): Promise<ApiError | undefined> {
    this.#receipt = await this.#courier.deliver(letter, this.outbox.pending);
    return this.#receipt.error;
  }

  #finished(letter: Letter): void {
    const { id, image, error } = this.#receipt;
    const { pending } = this.outbox;
    if (id !== undefined) {
      letter.saved = { id };
      passOn(letter, id, pending);
    } else {
      const others = this.refusals.filter(({ key }) => key !== letter.undoes?.key);
      const refusal = error && { ...letter, message: error.message, status: error.status };
      this.refusals = refusal ? withRefusal(others, refusal) : others;
      const stands = (step: Step) => step.letters.some((one) => one.saved || pending.includes(one));
      this.done = this.done.filter(stands);
    }
    this.#keep();

    const imageId = letter.image.id;
    if (!image || letter.session !== this.session()) this.#outdated.push(imageId);
    else if (!this.#unsaved(imageId).length) this.images.set(imageId, image);
    this.#catchUp(imageId);
    if (image) this.onsaved(imageId);
  }

  #catchUp(id: number): void {
    if (!this.#outdated.includes(id) || this.#unsaved(id).length) return;
    this.#outdated = this.#outdated.filter((other) => other !== id);
    void this.load(id);
  }

  #keep(): void {
    this.kept = this.#drawer.keep({ letters: this.outbox.pending, refusals: this.refusals });
  }

  #unsaved(id: number): Letter[] {
    return this.outbox.pending.filter((letter) => letter.image.id === id);
  }
}
