import type { LabelledBox } from '../api/client';
import { type Box, iou, type Point } from '../editor/geometry';
import type { Snap } from '../editor/snap.svelte';
import { type Act, bare } from './acts';
import type { Step } from './desk.svelte';
import { type Command, commandOf } from './keys';
import { keyOf, type Mark } from './marks';
import type { Review } from './review.svelte';

/** A new box that overlaps the question's detection less is taken for another object. */
const SAME_PLACE = 0.1;

/** A label that the person is being asked for. */
interface Question {
  title: string;
  labels: number[];
  answer: (label: number) => void;
  /** The box that it is about. */
  box?: Box;
  at?: Point;
}

/**
 * The things that a person can do to the image in view.
 *
 * With `moveOn`, as from the keyboard, the next image opens when this one has nothing left, or
 * when its question has just been answered.
 */
export class Tools {
  question: Question | undefined = $state.raw();
  /** Set while the next drag draws a box, wherever it starts. */
  drawing: { label?: number } | undefined = $state.raw();
  /** Set while the person is asked what should become of the unconfirmed detections. */
  completing: { moveOn: boolean } | undefined = $state.raw();
  /** What happened last. */
  status = $state('');
  /** Where a box is in the window; the editor knows. */
  locate: (box: Box) => Point | undefined = () => undefined;
  /** Whether a key is left to another part of the screen. */
  yields: (command: Command, event: KeyboardEvent) => boolean = () => false;
  #lastAdded: number | undefined;
  /** Whether the last decision answered the image's question. */
  #answered = false;

  constructor(private readonly review: Review) {}

  get snap(): Snap {
    return this.review.snap;
  }

  commandOf(event: KeyboardEvent): Command | undefined {
    const command = commandOf(event);
    return command && !this.yields(command, event) ? command : undefined;
  }

  confirm(mark: Mark, moveOn = false): void {
    if (!mark.open) return;
    this.#decide(`Confirmed ${this.#name(mark.label_id)}`, [confirmation(mark)]);
    this.#advance(mark, moveOn);
  }

  /** The confirming key. Once the question's box has been fixed, it goes on to the next. */
  agree(): void {
    const { selected, question, asked } = this.review;
    if (selected?.open) this.confirm(selected, true);
    else if (question && !asked) void this.review.moveOn();
  }

  reject(mark: Mark, moveOn = false): void {
    this.#decide(`Rejected ${this.#name(mark.label_id)}`, [{ kind: 'reject', before: bare(mark) }]);
    if (mark.open) this.#advance(mark, moveOn);
    else this.review.select();
  }

  relabel(mark: Mark, moveOn = false): void {
    const others = this.#labels().filter((label) => label !== mark.label_id);
    this.#ask('Relabel as', others, mark.box, (label_id) => {
      const after = { label_id, box: mark.box };
      const title = `Relabelled ${this.#name(mark.label_id)} as ${this.#name(label_id)}`;
      this.#decide(title, [{ kind: 'relabel', before: bare(mark), after }]);
      if (mark.open) this.#advance(mark, moveOn);
      else this.review.select(keyOf(after));
    });
  }

  adjust(mark: LabelledBox, box: Box, verb = 'Adjusted'): void {
    if (box.every((side, index) => side === mark.box[index])) return;
    const after = { label_id: mark.label_id, box };
    const title = `${verb} ${this.#name(mark.label_id)}`;
    this.#decide(title, [{ kind: 'adjust', before: bare(mark), after }]);
    this.review.select(keyOf(after));
  }

  toggleDrawing(label?: number): void {
    this.drawing = this.drawing && this.drawing.label === label ? undefined : { label };
  }

  /** A box drawn by hand. It is saved before it is snapped, so that no failure can lose it. */
  draw(box: Box): void {
    this.add(box, (saved) => {
      if (this.snap.on) void this.tighten(saved);
      else if (this.#answered) void this.review.moveOn();
    });
  }

  /** With a question in hand, the box answers it. `then` is called once the box has its label. */
  add(box: Box, then?: (saved: LabelledBox) => void): void {
    const asked = this.drawing ? undefined : this.review.inHand;
    const save = (label_id: number) => {
      const after = { label_id, box };
      this.#lastAdded = label_id;
      if (asked && iou(asked.box, box) >= SAME_PLACE) {
        const act: Act = { kind: 'adjust', before: bare(asked), after };
        this.#decide(`Redrew ${this.#name(label_id)}`, [act]);
      } else this.#decide(`Added ${this.#name(label_id)}`, [{ kind: 'add', after }]);
      this.review.select(keyOf(after));
      then?.(after);
    };
    const label = this.drawing?.label ?? asked?.label_id;
    this.drawing = undefined;
    if (label === undefined) this.#ask('Label the new box', this.#labels(), box, save);
    else save(label);
  }

  /** The image stays in view after a snap, so that nobody teaches a box that they have not seen. */
  async tighten(mark: LabelledBox): Promise<void> {
    const { image } = this.review;
    const box = image && (await this.snap.tight(image.id, [...mark.box]));
    if (!box) return;
    this.status = 'The box is already tight';
    this.adjust(mark, box, 'Snapped');
  }

  async snapAt({ x, y }: Point): Promise<void> {
    const { image } = this.review;
    const box = image && (await this.snap.tight(image.id, [x, y]));
    if (box) this.add(box);
  }

  /** Say that a label is, or is not, in the image. Without a label, ask for one. */
  say(kind: 'present' | 'absent', label?: number, moveOn = false): void {
    if (label === undefined) {
      const boxed = this.review.image?.boxes.map((box) => box.label_id) ?? [];
      const unboxed = this.#labels().filter((one) => !boxed.includes(one));
      this.#ask(`Which label is ${kind}`, unboxed, undefined, (one) => this.say(kind, one));
      return;
    }
    this.#decide(`Marked ${this.#name(label)} as ${kind}`, [{ kind, label_ids: [label] }]);
    this.#advance(undefined, moveOn);
  }

  get isComplete(): boolean {
    const { image, project } = this.review;
    return project.summary.labels.every(({ id }) => image?.complete.includes(id));
  }

  /** Labels that the person said are present, and that have no box. */
  get unboxed(): number[] {
    const { present = [], boxes = [] } = this.review.image ?? {};
    return present.filter((label) => boxes.every((box) => box.label_id !== label));
  }

  /** Mark the image complete, asking first if that would drop something in view. */
  requestComplete(moveOn = false): void {
    if (this.isComplete) return;
    if (this.review.marks.some((mark) => mark.open) || this.unboxed.length)
      this.completing = { moveOn };
    else this.complete([], moveOn);
  }

  complete(kept: Mark[], moveOn: boolean): void {
    this.completing = undefined;
    const label_ids = this.review.project.summary.labels.map(({ id }) => id);
    this.#decide('Marked complete', [...kept.map(confirmation), { kind: 'complete', label_ids }]);
    this.#advance(undefined, moveOn);
  }

  undo(): void {
    this.#revisit('Undone', this.review.desk.undo(), 'before');
  }

  redo(): void {
    this.#revisit('Redone', this.review.desk.redo(), 'after');
  }

  /** Drop whatever was begun and not finished. */
  putDown(): void {
    this.question = this.drawing = this.completing = undefined;
    this.snap.cancel();
  }

  #decide(title: string, acts: Act[]): void {
    const { desk, image, asked } = this.review;
    if (!image || !this.review.editable) return;
    this.snap.cancel();
    desk.decide(image, title, acts);
    this.#answered = !!asked && !this.review.asked;
    this.status = title;
  }

  #advance(decided: Mark | undefined, moveOn: boolean): void {
    const { review } = this;
    const waiting = review.marks.some((mark) => mark.open);
    if (waiting || !decided) review.selectFirstOpen();
    else review.select();
    if (moveOn && this.#answered) void review.moveOn();
    else if (moveOn && !waiting && !review.mismatch) review.stepImage(1);
  }

  #revisit(verb: string, step: Step | undefined, side: 'before' | 'after'): void {
    const [first] = step?.letters ?? [];
    if (!step || !first) return;
    this.snap.cancel();
    this.status = `${verb}: ${step.title}`;
    this.review.open(first.image.id);
    const box = first.act[side] ?? first.act.after;
    if (box) this.review.select(keyOf(box));
    else this.review.selectFirstOpen();
  }

  #ask(title: string, labels: number[], box: Box | undefined, then: (label: number) => void): void {
    const answer = (label: number) => {
      this.question = undefined;
      then(label);
    };
    this.question = { title, labels, answer, box, at: box && this.locate(box) };
  }

  /** Every label, the likeliest first: those missed here, the one added last, those captioned. */
  #labels(): number[] {
    const { mismatches, image, project } = this.review;
    const missed = mismatches.filter(({ kind }) => kind === 'not_detected');
    const likely = [
      ...missed.map(({ label_id }) => label_id),
      this.#lastAdded,
      ...(image?.extracted ?? []).map(({ label_id }) => label_id),
    ];
    const rank = (id: number) => (likely.includes(id) ? likely.indexOf(id) : likely.length);
    return project.summary.labels
      .toSorted((a, b) => rank(a.id) - rank(b.id) || a.name.localeCompare(b.name))
      .map(({ id }) => id);
  }

  #name(label: number): string {
    return this.review.project.labelName(label);
  }
}

function confirmation(mark: Mark): Act {
  return { kind: 'confirm', after: bare(mark) };
}
