/**
 * Where a tab keeps its unsent and refused decisions, so that they outlast it.
 *
 * Each tab has an entry in the browser's storage, under the person and the project, and holds a
 * lock of the same name for as long as it lives. The same person's other tabs wait for that lock,
 * so exactly one of them, now or after the next visit, inherits what was left.
 */

import { on } from 'svelte/events';
import type { Letter, Refusal } from './letters';

export interface Contents {
  letters: Letter[];
  refusals: Refusal[];
}

export class Drawer {
  readonly #prefix: string;
  readonly #name: string;
  readonly #locked: Promise<void>;

  constructor(userId: number | undefined, project: string) {
    this.#prefix = `capsight-unsent:${JSON.stringify([userId, project])}:`;
    this.#name = `${this.#prefix}${Date.now()}:${crypto.randomUUID()}`;
    this.#locked = new Promise((granted) => {
      void navigator.locks.request(this.#name, () => new Promise(() => granted()));
    });
  }

  /** Returns whether the browser had room. */
  keep(contents: Contents): boolean {
    try {
      if (!contents.letters.length && !contents.refusals.length)
        localStorage.removeItem(this.#name);
      else localStorage.setItem(this.#name, JSON.stringify(contents));
      return true;
    } catch {
      return false;
    }
  }

  /** Hand over what closed tabs have left, oldest first. `take` must `keep` it. */
  inherit(take: (contents: Contents) => void): () => void {
    const stop = new AbortController();
    const awaited = new Set([this.#name]);
    const waitFor = async (name: string | null) => {
      if (!name?.startsWith(this.#prefix) || awaited.has(name)) return;
      awaited.add(name);
      await this.#locked;
      await navigator.locks
        .request(name, { signal: stop.signal }, () => {
          const left = localStorage.getItem(name);
          // Removed first, to make room. Nothing else runs before `take` has stored it again.
          localStorage.removeItem(name);
          if (left) take(JSON.parse(left));
        })
        .catch((error: unknown) => stop.signal.aborted || reportError(error));
    };
    Object.keys(localStorage).sort().forEach(waitFor);
    const deafen = on(window, 'storage', ({ key }) => waitFor(key));
    return () => {
      deafen();
      stop.abort();
    };
  }
}
