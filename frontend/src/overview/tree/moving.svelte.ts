import { type D3DragEvent, drag } from 'd3-drag';
import { select } from 'd3-selection';
import { me } from '../../account/me.svelte';
import { attempt, type TreeLine } from '../../api/client';
import { tooltip } from '../../ui/tooltip.svelte';
import { counted } from '../../ui/words';
import type { Bench } from '../bench.svelte';
import type { Edits } from '../edits.svelte';
import { isGroup, LINE, mayMove, parentAt, ROOT } from './layout';

const SLOP = 5;
const EVERY_LINE = 2000;
const TOP = { key: ROOT, name: 'the top level' };

interface Group {
  key: string;
  name: string;
  note?: string;
}

type Subject = { line: TreeLine; x: number; y: number };
type Drag = D3DragEvent<HTMLElement, unknown, Subject>;

/** Giving a line another parent, by dragging it or by choosing from a list. */
export class Moving {
  dragged: { line: TreeLine; parent?: string } | undefined = $state.raw();
  choice: { line: TreeLine; groups: Group[] } | undefined = $state.raw();
  #abandoned = false;

  constructor(
    private readonly bench: Bench,
    private readonly edits: Edits,
  ) {}

  /** For the element that holds the lines. */
  readonly attach = (tree: HTMLElement) => {
    const behaviour = drag<HTMLElement, unknown, Subject | undefined>()
      .container(tree)
      .clickDistance(SLOP)
      .touchable(false)
      .filter(
        ({ button, target }) => me.may('reviewer') && !button && !target.closest('button, input'),
      )
      .subject(({ x, y }: Drag) => {
        const line = this.bench.lines[Math.floor(y / LINE)];
        return line && line.kind !== 'stack' ? { line, x, y } : undefined;
      })
      .on('start', () => (this.#abandoned = false))
      .on('drag', (event: Drag) => this.#follow(event, tree.clientWidth))
      .on('end', () => {
        const { line, parent } = this.dragged ?? {};
        this.abandon();
        if (line && parent) this.move(line, this.bench.line(parent) ?? TOP);
      });
    select(tree).call(behaviour);
  };

  abandon(): void {
    this.#abandoned = true;
    this.dragged = undefined;
    tooltip.hide();
  }

  /** Offer every group, also those that the tree has no room for. */
  async choose(line: TreeLine): Promise<void> {
    const { data } = await attempt(this.bench.ask({ lines: EVERY_LINE }));
    const lines = data?.lines ?? this.bench.lines;
    const groups = lines
      .filter(isGroup)
      .map(({ key, name, label_ids }) => ({ key, name, note: counted(label_ids.length, 'label') }));
    this.choice = { line, groups: [TOP, ...groups].filter(({ key }) => mayMove(line, key, lines)) };
  }

  move(line: TreeLine, parent: Group): void {
    this.choice = undefined;
    const edit = { kind: 'move', key: line.key, parent: parent.key } as const;
    this.edits.make(`Moved ${line.name} to ${parent.name}`, edit);
  }

  #follow({ x, y, subject, sourceEvent }: Drag, width: number): void {
    const still = !this.dragged && Math.hypot(x - subject.x, y - subject.y) <= SLOP;
    if (still || this.#abandoned) return;
    const { line } = subject;
    const parent = x >= 0 && x <= width ? parentAt(y, line, this.bench.lines) : undefined;
    this.dragged = { line, parent };
    const { name } = (parent && this.bench.line(parent)) || TOP;
    const note = parent ? `Move to ${name}` : 'Drop it on another group.';
    tooltip.show(sourceEvent, { title: line.name, note });
  }
}
