import { SvelteMap } from 'svelte/reactivity';
import { api, type ApiError, attempt, type ImageCard, type Question } from '../api/client';

const PAGE = 60;

type Page = { label?: number; offset: number; limit: number };

export type Card = Omit<ImageCard, 'caption'>;

export function fetchQuestions(project: string, query: Partial<Page> & { wall?: boolean }) {
  const params = { path: { project }, query };
  return attempt(api.GET('/api/projects/{project}/questions', { params }));
}

/** The review queue of one round and filter. An image that is listed keeps its place. */
export class Queue {
  cards: Card[] = $state.raw([]);
  total: number | undefined = $state();
  ended = $state(false);
  failure: ApiError | undefined = $state.raw();
  /** By image, what it is listed for. */
  readonly questions = new SvelteMap<number, Question>();
  /** Set if the questions were not ready, so that the images are listed by mismatch instead. */
  preparing = $state(false);
  #offset = 0;
  #changed: number[] = [];
  #loading: Promise<void> | undefined;

  constructor(
    private readonly project: string,
    private readonly label?: number,
    private readonly byGain = false,
  ) {}

  /** Whether it lists questions by expected gain, and not images by their mismatches. */
  get asks(): boolean {
    return this.byGain && !this.preparing;
  }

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
      const changed = this.#changed.splice(0).length;
      // An answer changes what every question of its label gains.
      this.#offset = this.asks && changed ? 0 : Math.max(this.#offset - changed, 0);
      const query = { offset: this.#offset, limit: PAGE, label: this.label };
      const { data, error } = await (this.asks ? this.#questions(query) : this.#images(query));
      if (this.asks && error?.status === 503 && this.total === undefined) {
        this.preparing = true;
        continue;
      }
      this.failure = error;
      if (error) return;
      // A save that overlapped the request may have moved an image in front of this page.
      if (!this.asks && this.#offset > 0 && this.#changed.length) continue;
      this.#offset += data.items.length;
      this.cards = [...this.cards, ...data.items.filter((card) => !this.#has(card))];
      if (!this.asks || this.total === undefined) this.total = data.total;
      this.ended = data.items.length < PAGE;
    }
  }

  #images(query: Page) {
    const params = { path: { project: this.project }, query };
    return attempt(api.GET('/api/projects/{project}/images', { params }));
  }

  async #questions(query: Page) {
    const { data, error } = await fetchQuestions(this.project, query);
    if (error) return { error };
    for (const question of data.items)
      if (!this.questions.has(question.image.id)) this.questions.set(question.image.id, question);
    return { data: { total: data.total, items: data.items.map(({ image }) => image) } };
  }

  #has(card: Card): boolean {
    return this.cards.some(({ id }) => id === card.id);
  }
}
