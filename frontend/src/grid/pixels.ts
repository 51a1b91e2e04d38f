import type { ImageCard } from '../api/client';

/** A browser has six connections to a server. The events and the other reads need theirs. */
const AT_ONCE = 4;
const KEPT = 1500;
const SMALL_SIDE = 160;

/** The smallest version that is sharp in a cell with this side. */
export function sourceOf(card: ImageCard, side: number): string {
  const small = side * devicePixelRatio <= SMALL_SIDE;
  return small ? `${card.thumbnail_url}&small=true` : card.thumbnail_url;
}

/** Decoded thumbnails. Those that leave the view before their turn are never fetched. */
export class Pixels {
  /** Null stands for one that is loading, or could not be loaded. */
  #loaded = new Map<string, HTMLImageElement | null>();
  #waiting: ImageCard[] = [];
  #side = 0;
  #active = 0;

  constructor(private readonly onload: (id: number) => void) {}

  /** The large version if it is there, else the small one. */
  of(card: ImageCard): HTMLImageElement | undefined {
    const [large, small] = [Infinity, 0].map((side) => this.#loaded.get(sourceOf(card, side)));
    return large ?? small ?? undefined;
  }

  want(cards: ImageCard[], side: number): void {
    this.#waiting = cards.toReversed();
    this.#side = side;
    if (this.#loaded.size > KEPT) {
      const needed = new Set(cards.map((card) => sourceOf(card, side)));
      for (const source of this.#loaded.keys())
        if (!needed.has(source)) this.#loaded.delete(source);
    }
    this.#next();
  }

  #next(): void {
    while (this.#active < AT_ONCE) {
      const card = this.#waiting.pop();
      if (!card) return;
      const source = sourceOf(card, this.#side);
      if (!this.#loaded.has(source)) void this.#load(card.id, source);
    }
  }

  async #load(id: number, source: string): Promise<void> {
    this.#active += 1;
    this.#loaded.set(source, null);
    const image = Object.assign(new Image(), { src: source });
    try {
      await image.decode();
      this.#loaded.set(source, image);
      this.onload(id);
    } catch {
      // The cell stays a tile. Opening the image says what is wrong with its file.
    }
    this.#active -= 1;
    this.#next();
  }
}
