import { untrack } from 'svelte';
import type { Project } from '../shell/project.svelte';
import { type Answer, type ApiError, attempt, type Boxed } from './client';

export const ASK_AGAIN_MS = 1500;

/**
 * What the server says to a question, kept current. Make it while a component starts.
 *
 * It is asked again when the question's content or `project.version` changes, and for as long as
 * the server is preparing the answer. With no question, nothing is asked. `ui/Loaded` draws it.
 *
 *     const words = new Read(project, () => address.place.label, (label) => api.GET(...));
 */
export class Read<Question, T> {
  /** The last answer. It stays while the next one loads, so that views can animate to it. */
  data: Boxed<T> | undefined = $state.raw();
  failure: ApiError | undefined = $state.raw();
  /** What the server is preparing (HTTP 503). */
  preparing: string | undefined = $state();
  loading = $state(false);
  /** Whether `data` answers an earlier question. */
  stale = $state(false);
  #reloads = $state(0);
  #answered: string | undefined;

  constructor(
    project: Pick<Project, 'version'>,
    question: () => Question | undefined,
    ask: (question: Question) => Promise<Answer<T>>,
  ) {
    const content = $derived(JSON.stringify(question()));
    $effect(() => {
      void [content, project.version, this.#reloads];
      return untrack(() => this.#start(content, question(), ask));
    });
  }

  reload(): void {
    this.#reloads += 1;
  }

  #start(content: string, asked: Question | undefined, ask: (q: Question) => Promise<Answer<T>>) {
    this.loading = asked !== undefined;
    this.stale = content !== this.#answered;
    if (this.stale) this.failure = this.preparing = undefined;
    if (asked === undefined) {
      this.data = this.#answered = undefined;
      return;
    }
    let wanted = true;
    let timer: number | undefined;
    void attempt(ask(asked)).then(({ data, error }) => {
      if (!wanted) return;
      const waits = error?.status === 503;
      if (waits) timer = window.setTimeout(() => this.reload(), ASK_AGAIN_MS);
      this.preparing = waits ? error.message : undefined;
      this.failure = waits ? undefined : error;
      if (!error || this.stale) this.data = data;
      this.#answered = content;
      this.loading = this.stale = false;
    });
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }
}
