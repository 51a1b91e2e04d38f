/** The geometry of the indented tree, and where a dragged line may go. */

import type { TreeLine } from '../../api/client';
import { family } from '../lighting';

export const LINE = 26;
export const ROOT = 'root';
const INDENT = 14;
const DEEPEST_INDENT = 70;

type Nested = Pick<TreeLine, 'key' | 'parent' | 'kind'>;

export function linesThatFit(height: number): number {
  return height && Math.max(Math.floor(height / LINE), 1);
}

/** The indent of one level. A deep tree gets less, so that names keep their room. */
export function indentOf(lines: Pick<TreeLine, 'depth'>[]): number {
  return Math.min(INDENT, DEEPEST_INDENT / Math.max(0, ...lines.map((line) => line.depth)));
}

export function lineMiddles(lines: Pick<TreeLine, 'key'>[]): Map<string, number> {
  return new Map(lines.map(({ key }, index) => [key, (index + 0.5) * LINE]));
}

export function isGroup({ kind }: Pick<TreeLine, 'kind'>): boolean {
  return kind === 'expanded' || kind === 'collapsed';
}

export function mayMove(moved: Nested, parent: string, lines: Nested[]): boolean {
  return parent !== moved.parent && !family(moved.key, lines).has(parent);
}

/**
 * The new parent of a line that is dropped at a height: a group itself, the group of a label or
 * a stack, and above or below the lines the top level. None if nothing would change, or for a loop.
 */
export function parentAt(y: number, moved: Nested, lines: Nested[]): string | undefined {
  const under = lines[Math.floor(y / LINE)];
  const parent = under ? (isGroup(under) ? under.key : under.parent) : ROOT;
  return mayMove(moved, parent, lines) ? parent : undefined;
}
