/** Pointing at a label, a link or a row lights up the other two. */

import type { ClusterLink, TreeLine } from '../api/client';

/** A line, a row, or with both the link between them. */
export interface Hovered {
  line?: string;
  row?: string;
}

export interface Lit {
  lines: Set<string>;
  links: Set<string>;
  rows: Set<string>;
}

type Ends = Pick<ClusterLink, 'line' | 'row'>;
type Nested = Pick<TreeLine, 'key' | 'parent'>;

export function linkKey({ line, row }: Ends): string {
  return `${line}_${row}`;
}

/** A line and all that are shown under it. Parents come before their children. */
export function family(key: string, lines: Nested[]): Set<string> {
  const found = new Set([key]);
  for (const line of lines) if (found.has(line.parent)) found.add(line.key);
  return found;
}

export function lightUp({ line, row }: Hovered, lines: Nested[], links: Ends[]): Lit {
  const own = line === undefined ? undefined : family(line, lines);
  const lit = links.filter(
    (link) => (own?.has(link.line) ?? true) && (row === undefined || link.row === row),
  );
  return {
    lines: own ?? new Set(lit.map((link) => link.line)),
    links: new Set(lit.map(linkKey)),
    rows: new Set(row === undefined ? lit.map((link) => link.row) : [row]),
  };
}
