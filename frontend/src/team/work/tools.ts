import type { Mark } from '../../review/marks';
import { Tools } from '../../review/tools.svelte';
import type { Shift } from './shift.svelte';

/** In a session only “done” moves on: that no detection is left does not mean that the goal is met. */
export class SessionTools extends Tools {
  constructor(private readonly shift: Shift) {
    super(shift.review);
  }

  /** Where everything is to be boxed, an image is done when it is complete. */
  finish(): void {
    const { goal, current, review } = this.shift;
    const unmarked = goal?.task === 'box_everything' && current && !this.isComplete;
    if (unmarked) return review.image && this.requestComplete(true);
    this.shift.pass('done');
  }

  override confirm(mark: Mark): void {
    super.confirm(mark);
  }

  override reject(mark: Mark): void {
    super.reject(mark);
  }

  override relabel(mark: Mark): void {
    super.relabel(mark);
  }

  override say(kind: 'present' | 'absent', label?: number, byKey = false): void {
    super.say(kind, label ?? (byKey ? (this.shift.goal?.label_id ?? undefined) : undefined));
  }

  override complete(kept: Mark[], moveOn: boolean): void {
    super.complete(kept, false);
    if (moveOn) this.shift.pass('done');
  }
}
