const LOOK_AGAIN_MS = 250;

/** Runs something soon after it is called for, but never twice within `gapMs`, nor while `held`. */
export class Pace {
  #waiting = false;
  #free = 0;

  constructor(
    private readonly gapMs: number,
    private readonly run: () => void,
    private readonly held: () => boolean = () => false,
  ) {}

  call(): void {
    if (this.#waiting) return;
    this.#waiting = true;
    setTimeout(() => this.#due(), Math.max(this.#free - Date.now(), 0));
  }

  #due(): void {
    if (this.held()) {
      setTimeout(() => this.#due(), LOOK_AGAIN_MS);
      return;
    }
    this.#waiting = false;
    this.#free = Date.now() + this.gapMs;
    this.run();
  }
}
