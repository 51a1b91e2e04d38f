import { api, type ApiError, attempt, type ImageCard } from '../api/client';

const PAGE = 60;

export type Card = Omit<ImageCard, 'caption'>;

/** The review queue of one round and filter. An image that is listed keeps its place. */
export class Queue {
  cards: Card[] = $state.raw([]);
  total: number | undefined = $state();
  ended = $state(false);
  failure: ApiError | undefined = $state.raw();
  #offset = 0;
  #changed: number[] = [];
  #loading: Promise<void> | undefined;

  constructor(
    private readonly project: string,
    private readonly label?: number,
  ) {}

  /** A decision may move an image back on the server, and so every later image forward. */
  noteChange(imageId: number): void {
    if (!this.#changed.includes(imageId)) this.#changed.push(imageId);
  }

  /** Put an image first, unless it is listed. */
  pin(card: Card): void {
    if (!this.#has(card)) this.cards = [card, ...this.cards];
  }

  /** Resolves when there are more cards, or none is left, or loading failed. */
  more(): Promise<void> {
    return (this.#loading ??= this.#load().finally(() => (this.#loading = undefined)));
  }

  async #load(): Promise<void> {
    const had = this.cards.length;
    while (!this.ended && this.cards.length === had) {
      this.#offset = Math.max(this.#offset - this.#changed.splice(0).length, 0);
      const query = { offset: this.#offset, limit: PAGE, label: this.label };
      const params = { path: { project: this.project }, query };
      const { data, error } = await attempt(api.GET('/api/projects/{project}/images', { params }));
      this.failure = error;
      if (error) return;
      // A save that overlapped the request may have moved an image in front of this page.
      if (this.#offset > 0 && this.#changed.length) continue;
      this.#offset += data.items.length;
      this.cards = [...this.cards, ...data.items.filter((card) => !this.#has(card))];
      this.total = data.total;
      this.ended = data.items.length < PAGE;
    }
  }

  #has(card: Card): boolean {
    return this.cards.some(({ id }) => id === card.id);
  }
}
