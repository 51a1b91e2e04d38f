import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { ApiError, Question, QuestionPage } from '../api/client';
import { likeness, SAME_OBJECT } from '../review/acts';
import type { Desk } from '../review/desk.svelte';
import { keyOf } from '../review/marks';
import { fetchQuestions } from '../review/queue.svelte';
import type { Project } from '../shell/project.svelte';
import { actOn, cropKey, extended, type Objection, tally } from './sheet';

const SHEETS_AHEAD = 3;
/** Nobody has seen a crop sooner. A bouncing key must not accept the next sheet too. */
const GLANCE_MS = 300;

/** One label's confident detections. A crop that is on the screen keeps its place. */
export class Wall {
  label: number | undefined = $state();
  labels: QuestionPage['labels'] = $state.raw([]);
  failure: ApiError | undefined = $state.raw();
  /** Whether the server has no crop that is not listed. */
  ended = $state(false);
  /** By crop. They outlast a batch, so that undoing it brings the sheet back as it was. */
  readonly objections = new SvelteMap<string, Objection>();
  readonly #seen = new SvelteSet<string>();
  #listed: Question[] = $state.raw([]);
  #loads = 0;
  #footing: string | undefined;

  /** Without a label, it takes the one that gains most. `labels` stand in until it has loaded. */
  constructor(
    private readonly project: Project,
    private readonly desk: Desk,
    label?: number,
    labels: QuestionPage['labels'] = [],
  ) {
    this.label = label;
    this.labels = labels;
  }

  /** Whatever a decision in this tab has answered leaves at once, and returns with an undo. */
  readonly open = $derived.by(() => {
    const answered = this.desk.done.flatMap(({ letters }) =>
      letters.flatMap(({ image, act }) => {
        const box = act.before ?? act.after;
        return box ? [`${image.id}/${keyOf(box)}`] : [];
      }),
    );
    return this.#listed.filter((question) => {
      const known = this.desk.images.get(question.image.id)?.detections;
      if (known) return known.some((one) => likeness(one, question.detection) >= SAME_OBJECT);
      return !answered.includes(cropKey(question));
    });
  });

  /** Answered crops leave the server's list, so its head is always what comes next. */
  async load(capacity: number): Promise<void> {
    const load = ++this.#loads;
    const { label } = this;
    const query = { wall: true, label, limit: label === undefined ? 1 : SHEETS_AHEAD * capacity };
    const { data, error } = await fetchQuestions(this.project.name, query);
    if (load !== this.#loads) return;
    this.failure = error;
    if (error) return;
    this.labels = data.labels;
    this.label ??= data.labels[0]?.label_id;
    if (this.label !== label) return this.load(capacity);
    this.#listed = extended(this.#kept(capacity, data.items), data.items);
    this.ended = data.items.length >= data.total;
  }

  /**
   * Crops that colleagues have answered leave, unless they are on the screen. After a new round all
   * leave, but for a sheet with marks on it: a decision carries its own box, so they still hold.
   */
  #kept(capacity: number, fresh: Question[]): Question[] {
    const sheet = this.open.slice(0, capacity);
    const renewed = this.#footing !== this.project.footing;
    this.#footing = this.project.footing;
    if (renewed) return sheet.some((one) => this.objections.has(cropKey(one))) ? sheet : [];
    const keys = fresh.map(cropKey);
    const gone = this.open.slice(capacity).filter((one) => !keys.includes(cropKey(one)));
    return this.#listed.filter((one) => !gone.includes(one));
  }

  /** Call it when a crop's picture is on the screen. */
  show(question: Question): void {
    setTimeout(() => this.#seen.add(cropKey(question)), GLANCE_MS);
  }

  object(question: Question, objection?: Objection): void {
    if (objection === undefined) this.objections.delete(cropKey(question));
    else this.objections.set(cropKey(question), objection);
  }

  toggle(question: Question): void {
    this.object(question, this.objections.has(cropKey(question)) ? undefined : 'wrong');
  }

  /** The decisions that accepting would make: none on a crop that nobody can have seen. */
  deedsOn(sheet: Question[]) {
    return sheet
      .filter((question) => this.#seen.has(cropKey(question)))
      .map((one) => ({ image: one.image, act: actOn(one, this.objections.get(cropKey(one))) }));
  }

  /** As one step. Returns its title, if there was anything to decide. */
  accept(sheet: Question[]): string | undefined {
    const deeds = this.deedsOn(sheet);
    if (!deeds.length || this.label === undefined) return;
    const title = `${this.project.labelName(this.label)}: ${tally(deeds.map(({ act }) => act))}`;
    this.desk.decideAll(title, deeds);
    return title;
  }
}
