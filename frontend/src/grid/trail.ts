/** The address's `zoom`: the regions that were zoomed into, then the selected one. */

import type { Region } from './level';

interface Trail {
  /** Each is a region of the level before. */
  steps: Region[];
  selection?: Region;
}

const REGION = /^(\d{1,4})\.(\d{1,4})\.([1-9]\d{0,3})\.([1-9]\d{0,3})$/;

function parseRegion(text: string): Region | undefined {
  const [column = 0, row = 0, columns, rows] = REGION.exec(text)?.slice(1).map(Number) ?? [];
  return columns && rows ? { column, row, columns, rows } : undefined;
}

function formatRegion({ column, row, columns, rows }: Region): string {
  return [column, row, columns, rows].join('.');
}

/** What does not fit is left out. */
export function parseTrail(text = ''): Trail {
  const [steps = '', selection = ''] = text.split('-');
  const regions = steps.split('_').map(parseRegion);
  return {
    steps: regions.every((region) => region !== undefined) ? regions : [],
    selection: parseRegion(selection),
  };
}

export function formatTrail({ steps, selection }: Trail): string | undefined {
  const path = steps.map(formatRegion).join('_');
  return (selection ? `${path}-${formatRegion(selection)}` : path) || undefined;
}
