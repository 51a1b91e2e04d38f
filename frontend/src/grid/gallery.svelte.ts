import { SvelteMap } from 'svelte/reactivity';
import type { ImageCard } from '../api/client';

const BATCH = 48;
const KEPT = 4000;
const RETRY_MS = 3000;

/** The cards of the images in view, fetched a batch at a time. Old ones show until new ones come. */
export class Gallery {
  readonly cards = new SvelteMap<number, ImageCard>();
  #fresh: Record<number, true> = {};
  #wishes: Record<string, readonly number[]> = {};
  #busy = false;

  constructor(private readonly fetch: (ids: number[]) => Promise<ImageCard[] | undefined>) {}

  /** These replace what `part` of the view wanted before. The latest wish is served first. */
  want(part: string, ids: readonly number[]): void {
    const others = Object.entries(this.#wishes).filter(([name]) => name !== part);
    this.#wishes = { [part]: ids, ...Object.fromEntries(others) };
    void this.#work();
  }

  /** The server may now say something else of any image. */
  expire(): void {
    this.#fresh = {};
    void this.#work();
  }

  async #work(): Promise<void> {
    if (this.#busy) return;
    this.#busy = true;
    await Promise.resolve(); // The other parts' wishes join the first batch.
    for (;;) {
      const fresh = this.#fresh;
      const wanted = Object.values(this.#wishes).flat();
      const ids = wanted.filter((id) => !fresh[id]).slice(0, BATCH);
      if (!ids.length) break;
      const cards = await this.fetch(ids);
      if (!cards) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        continue;
      }
      if (this.cards.size > KEPT) this.#forgetAllBut(wanted);
      for (const id of ids) fresh[id] = true;
      for (const card of cards) this.cards.set(card.id, card);
    }
    this.#busy = false;
  }

  #forgetAllBut(wanted: number[]): void {
    for (const id of this.cards.keys()) if (!wanted.includes(id)) this.cards.delete(id);
    this.expire();
  }
}
