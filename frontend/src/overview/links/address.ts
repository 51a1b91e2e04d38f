/** A link in the URL. It names nodes, not a line, so that it outlasts any cut of the tree. */

export interface LinkPlace {
  nodes: string[];
  row: string;
}

export function formatLink({ nodes, row }: LinkPlace): string {
  return `${nodes.join('.')}_${row}`;
}

export function parseLink(text = ''): LinkPlace | undefined {
  const [nodes, row] = text.split('_');
  return nodes && row ? { nodes: nodes.split('.'), row } : undefined;
}
