import { me } from '../account/me.svelte';
import type { DecisionNews, Mismatch } from '../api/client';
import { Snap } from '../editor/snap.svelte';
import type { Address } from '../shell/address.svelte';
import { type Place, screenOf } from '../shell/place';
import type { Project } from '../shell/project.svelte';
import { CONFIDENT } from './acts';
import { Desk } from './desk.svelte';
import { keyOf, type Mark, marksOf, openMismatches } from './marks';
import { Queue } from './queue.svelte';

export const THRESHOLD_STEP = 0.05;
const PRELOADED = 3;
const NOTHING = 'none';

/** An image to step to, and what else to select on arriving. */
export interface Stop {
  id: number;
  arrival?: Pick<Place, 'box' | 'confidence'>;
}

/** Where the person is in the review: which queue, image and box. */
export class Review {
  readonly desk: Desk;
  readonly snap: Snap;
  queue: Queue;
  /** The key of the box under the pointer, in the image or in the list. */
  hovered: string | undefined = $state();
  /** The labels whose mismatches come before the worst, because the person came for them. */
  favoured: number[] = $state.raw([]);
  #followed: Stop[] | undefined = $state.raw();

  constructor(
    readonly project: Project,
    readonly address: Address,
  ) {
    this.desk = new Desk(
      project.name,
      (id) => this.queue.noteChange(id),
      () => address.place.session,
    );
    project.ondecisions = (news) => void this.#hear(news);
    this.snap = new Snap(project.name);
    this.queue = $state.raw(new Queue(project.name));
  }

  /** A viewer looks, and decides nothing. */
  readonly editable = $derived(me.may('annotator'));
  readonly #trained = $derived.by(() => !!this.project.summary.round);
  readonly walled = $derived.by(
    () => this.#trained && this.editable && this.address.place.mode === 'wall',
  );
  readonly byGain = $derived.by(() => this.#trained && !this.address.place.order);
  readonly label = $derived.by(() => this.address.place.label);
  readonly imageId = $derived.by(() => this.address.place.image);
  readonly threshold = $derived.by(() => this.address.place.confidence ?? CONFIDENT);
  readonly image = $derived.by(() => this.desk.images.get(this.imageId ?? -1));
  /** The images that next and previous step through. */
  readonly cards: Stop[] = $derived.by(() => this.#followed ?? this.queue.cards);
  readonly position = $derived(this.cards.findIndex(({ id }) => id === this.imageId));
  /** What the queue asks of this image, answered or not. */
  readonly question = $derived.by(() => {
    if (screenOf(this.address.place, this.#trained) !== 'review') return undefined;
    return this.queue.questions.get(this.imageId ?? -1);
  });
  /** Any box of the label answers a question, wherever it is. */
  readonly #askedKey = $derived.by(() => {
    const detection = this.question?.detection;
    return detection && !this.image?.present.includes(detection.label_id)
      ? keyOf(detection)
      : undefined;
  });
  readonly marks = $derived(this.image ? marksOf(this.image, this.threshold, this.#askedKey) : []);
  /** The question's detection, until it is answered. */
  readonly asked = $derived(this.marks.find(({ key, open }) => open && key === this.#askedKey));
  readonly mismatches = $derived.by(() => {
    const rank = ({ label_id }: Mismatch) => (this.favoured.includes(label_id) ? 0 : 1);
    return this.image ? openMismatches(this.image).sort((a, b) => rank(a) - rank(b)) : [];
  });

  readonly selected = $derived.by(() => {
    const { box } = this.address.place;
    if (box === NOTHING) return undefined;
    // The worst mismatch comes first, even if it has no box to select.
    const [worst] = this.mismatches;
    const due = (mark: Mark) => mark.open && (!worst || mark.label_id === worst.label_id);
    return this.marks.find(({ key }) => key === box) ?? this.asked ?? this.marks.find(due);
  });

  /** The question's detection while it is selected: the keys and a new box then answer it. */
  readonly inHand = $derived(this.selected === this.asked ? this.asked : undefined);

  /** The mismatch that the keys answer otherwise: the selected box's, or else the worst. */
  readonly mismatch = $derived.by(() => {
    if (this.inHand) return undefined;
    const own = this.mismatches.find(({ label_id }) => label_id === this.selected?.label_id);
    return own ?? this.mismatches[0];
  });

  /** The label that “present” and “absent” are said of. */
  readonly subject = $derived((this.inHand ?? this.mismatch)?.label_id);

  /** List the images afresh. After a new round, the image in view goes first and the worst next. */
  async refresh(newRound: boolean): Promise<void> {
    const queue = (this.queue = new Queue(this.project.name, this.label, this.byGain));
    if (newRound && this.image) queue.pin(this.image);
    await queue.more();
  }

  /** Drop what an earlier round said of the images. */
  forgetRound(): void {
    this.desk.forgetAllBut(this.imageId);
    if (this.imageId !== undefined) void this.desk.load(this.imageId);
  }

  /**
   * Show decisions made elsewhere on the open image. Other images are loaded anew when they open.
   * The selection never slides to another box, which a key that is on its way down would hit.
   */
  async #hear({ items, whole }: DecisionNews): Promise<void> {
    const { imageId, image, desk } = this;
    if (imageId === undefined) return;
    const known = image?.revision ?? 0;
    if (whole && !items.some((one) => one.image_id === imageId && one.id > known)) return;
    const [key, steps] = [this.selected?.key, desk.done];
    const { box } = this.address.place;
    await desk.load(imageId);
    const untouched =
      this.imageId === imageId && desk.done === steps && this.address.place.box === box;
    if (!untouched || key === undefined || this.selected?.key === key) return;
    this.select(this.marks.find((mark) => mark.key === key)?.key);
  }

  /** Step through these images in place of the queue, until the returned function is called. */
  follow(cards: Stop[]): () => void {
    this.#followed = cards;
    return () => (this.#followed = undefined);
  }

  /** Open the first image if none is open, and list the open one if it is not listed. */
  settle(): void {
    const [first] = this.queue.cards;
    if (this.imageId === undefined && first) this.address.amend({ image: first.id });
    if (this.image && this.queue.total !== undefined) this.queue.pin(this.image);
  }

  preload(): void {
    const { cards } = this;
    for (const { id } of cards.slice(this.position + 1, this.position + 1 + PRELOADED))
      if (!this.desk.images.has(id)) void this.#fetch(id);
    if (!this.#followed && cards.length - this.position <= 2 * PRELOADED) void this.queue.more();
  }

  async #fetch(id: number): Promise<void> {
    await this.desk.load(id);
    const image = this.desk.images.get(id);
    if (image) new Image().src = image.picture_url;
  }

  open(image: number, arrival?: Stop['arrival']): void {
    if (image !== this.imageId) this.address.go({ image, box: undefined, ...arrival });
  }

  close(): void {
    this.address.go({ image: undefined, box: undefined });
  }

  stepImage(by: number): void {
    const card = this.cards[this.position + by];
    if (card) this.open(card.id, card.arrival);
  }

  /** To the next question. After the last, the images already seen may have further ones. */
  async moveOn(): Promise<void> {
    const { queue, imageId } = this;
    if (this.position === this.cards.length - 1) {
      await this.desk.outbox.flushed();
      await queue.more();
      if (this.queue !== queue || this.imageId !== imageId) return;
    }
    if (this.position < this.cards.length - 1) return this.stepImage(1);
    this.queue = new Queue(this.project.name, this.label, this.byGain);
    this.close();
    await this.queue.more();
  }

  filter(label?: number): void {
    if (label !== this.label) this.address.go({ label, image: undefined, box: undefined });
  }

  select(key = NOTHING): void {
    this.address.amend({ box: key });
  }

  selectFirstOpen(): void {
    this.address.amend({ box: undefined });
  }

  stepBox(by: number): void {
    if (!this.marks.length) return;
    const from = this.selected ? this.marks.indexOf(this.selected) : Math.min(-by, 0);
    this.select(this.marks.at((from + by) % this.marks.length)?.key);
  }

  setThreshold(confidence: number): void {
    this.address.amend({ confidence: confidence === CONFIDENT ? undefined : confidence });
  }
}
