import type { ApiError } from '../api/client';

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 10_000;

/** Sends items one at a time, in order, and keeps trying until each is saved or refused. */
export class Outbox<T> {
  pending: T[] = $state.raw([]);
  /** Why the first item is still here. */
  failure: ApiError | undefined = $state.raw();
  #sending: Promise<void> = Promise.resolve();
  #wake = () => {};

  /** `finished` is called once an item has left, with the reason if it was refused. */
  constructor(
    private readonly send: (item: T) => Promise<ApiError | undefined>,
    private readonly finished: (item: T, refusal?: ApiError) => void,
  ) {}

  add(item: T): void {
    this.pending = [...this.pending, item];
    this.#sending = this.#sending.then(() => this.#deliver(item));
  }

  /** Resolves when everything added so far has left. */
  flushed(): Promise<void> {
    return this.#sending;
  }

  retryNow(): void {
    this.#wake();
  }

  async #deliver(item: T): Promise<void> {
    let error = await this.send(item);
    for (let wait = FIRST_WAIT_MS; error && !error.final; wait *= 2) {
      this.failure = error;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, Math.min(wait, LONGEST_WAIT_MS));
      });
      error = await this.send(item);
    }
    this.failure = undefined;
    this.pending = this.pending.slice(1);
    this.finished(item, error);
  }
}
