import { api, attempt } from '../api/client';
import type { Box } from './geometry';

export type Prompt = Box | [x: number, y: number];

const STORED = 'capsight-snap';
const ASK_AGAIN_MS = 500;

/** Asks the server for tight boxes. It saves nothing. */
export class Snap {
  /** Whether every click and every drawn box is snapped. */
  on = $state(localStorage.getItem(STORED) === 'on');
  /** The prompt in hand, and what is being waited for. */
  waiting: { prompt: Prompt; reason: string } | undefined = $state.raw();
  /** Why the last prompt gave no box. */
  problem: string | undefined = $state();
  #used = $state(false);

  constructor(private readonly project: string) {}

  /** The model is a download and costs CPU, so only those who snap have images prepared. */
  readonly wanted = $derived(this.on || this.#used);

  toggle(): void {
    this.on = !this.on;
    localStorage.setItem(STORED, this.on ? 'on' : 'off');
  }

  /** If this fails, the snap itself will say why. */
  prepare(imageId: number): void {
    const params = { path: { project: this.project, image_id: imageId } };
    void attempt(api.POST('/api/projects/{project}/images/{image_id}/snap/prepare', { params }));
  }

  /** No box if there is a problem, or if it was cancelled meanwhile. */
  async tight(imageId: number, prompt: Prompt): Promise<Box | undefined> {
    const params = { path: { project: this.project, image_id: imageId } };
    const path = '/api/projects/{project}/images/{image_id}/snap';
    const current = () => this.waiting?.prompt === prompt;
    this.#used = true;
    this.problem = undefined;
    this.waiting = { prompt, reason: 'Snapping…' };
    while (current()) {
      const { data, error } = await attempt(api.POST(path, { params, body: { prompt } }));
      if (!current()) return;
      if (error?.status !== 503) {
        this.waiting = undefined;
        if (!data?.box) this.problem = error ? `Snap failed. ${error.message}` : NOTHING;
        return data?.box ?? undefined;
      }
      this.waiting = { prompt, reason: error.message };
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    }
  }

  cancel(): void {
    this.waiting = this.problem = undefined;
  }
}

const NOTHING = 'Snap found no object there, and changed nothing.';
