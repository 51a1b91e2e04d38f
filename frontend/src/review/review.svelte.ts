import type { Mismatch } from '../api/client';
import type { Address } from '../shell/address.svelte';
import type { Project } from '../shell/project.svelte';
import { CONFIDENT } from './acts';
import { Desk } from './desk.svelte';
import { type Mark, marksOf, openMismatches } from './marks';
import { type Card, Queue } from './queue.svelte';

export const THRESHOLD_STEP = 0.05;
const PRELOADED = 3;
const NOTHING = 'none';

/** Where the person is in the review: which queue, image and box. */
export class Review {
  readonly desk: Desk;
  queue: Queue;
  /** The key of the box under the pointer, in the image or in the list. */
  hovered: string | undefined = $state();
  /** The labels whose mismatches come before the worst, because the person came for them. */
  favoured: number[] = $state.raw([]);
  #followed: Card[] | undefined = $state.raw();

  constructor(
    readonly project: Project,
    private readonly address: Address,
  ) {
    this.desk = new Desk(project.name, (id) => this.queue.noteChange(id));
    this.queue = $state.raw(new Queue(project.name));
  }

  readonly label = $derived.by(() => this.address.place.label);
  readonly imageId = $derived.by(() => this.address.place.image);
  readonly threshold = $derived.by(() => this.address.place.confidence ?? CONFIDENT);
  readonly image = $derived.by(() => this.desk.images.get(this.imageId ?? -1));
  /** The images that next and previous step through. */
  readonly cards = $derived.by(() => this.#followed ?? this.queue.cards);
  readonly position = $derived(this.cards.findIndex(({ id }) => id === this.imageId));
  readonly marks = $derived(this.image ? marksOf(this.image, this.threshold) : []);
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
    return this.marks.find(({ key }) => key === box) ?? this.marks.find(due);
  });

  /** The mismatch that the keys answer: the selected box's, or else the worst. */
  readonly mismatch = $derived(
    this.mismatches.find(({ label_id }) => label_id === this.selected?.label_id) ??
      this.mismatches[0],
  );

  /** List the images afresh. After a new round, the image in view goes first and the worst next. */
  async refresh(newRound: boolean): Promise<void> {
    const queue = (this.queue = new Queue(this.project.name, this.label));
    if (newRound && this.image) queue.pin(this.image);
    await queue.more();
  }

  /** Drop what an earlier round said of the images. */
  forgetRound(): void {
    this.desk.forgetAllBut(this.imageId);
    if (this.imageId !== undefined) void this.desk.load(this.imageId);
  }

  /** Step through these images in place of the queue, until the returned function is called. */
  follow(cards: Card[]): () => void {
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
    for (const card of cards.slice(this.position + 1, this.position + 1 + PRELOADED)) {
      if (this.desk.images.has(card.id)) continue;
      void this.desk.load(card.id);
      new Image().src = card.picture_url;
    }
    if (!this.#followed && cards.length - this.position <= 2 * PRELOADED) void this.queue.more();
  }

  open(image: number): void {
    if (image !== this.imageId) this.address.go({ image, box: undefined });
  }

  close(): void {
    this.address.go({ image: undefined, box: undefined });
  }

  stepImage(by: number): void {
    const card = this.cards[this.position + by];
    if (card) this.open(card.id);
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
