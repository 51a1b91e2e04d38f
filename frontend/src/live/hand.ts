import { on } from 'svelte/events';

const STILL_MS = 1000;
/** A pointer that has rested this long was left there. */
const PARKED_MS = 20_000;
const TARGETS = ':is(img, canvas, li, [role=option], [role=treeitem]):hover';

/** What the pointer is doing, so that nothing is moved under it. */
export class Hand {
  #movedAt = -Infinity;
  #pressed = false;

  /** It moves, drags or scrolls. */
  get busy(): boolean {
    return this.#pressed || Date.now() - this.#movedAt < STILL_MS;
  }

  /** It rests on something that a refresh could replace. */
  get aiming(): boolean {
    return Date.now() - this.#movedAt < PARKED_MS && !!document.querySelector(TARGETS);
  }

  /** Follow it until the returned function is called. */
  watch(): () => void {
    const note = (event: MouseEvent) => {
      this.#movedAt = Date.now();
      this.#pressed = event.buttons > 0;
    };
    const kinds = ['pointermove', 'pointerdown', 'pointerup', 'pointercancel', 'wheel'] as const;
    const stops = kinds.map((kind) => on(window, kind, note, { capture: true, passive: true }));
    return () => stops.forEach((stop) => stop());
  }
}
