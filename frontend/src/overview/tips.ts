/** What the tooltips of the Overview's marks say. */

import type { ClusterLink, ImageRow, TreeLine } from '../api/client';
import { MISMATCH_KINDS } from '../review/marks';
import type { Tip } from '../ui/tooltip.svelte';
import { count, counted, percent, score } from '../ui/words';

const scored = (value: number | null) => (value === null ? 'too few' : score(value));

export function members(names: string[], most: number): string {
  const more = names.length > most ? ` and ${count(names.length - most)} more` : '';
  return names.slice(0, most).join(', ') + more;
}

export function lineTip(line: TreeLine, captioned: boolean, nameOf: (id: number) => string): Tip {
  const { name, kind, label_ids: labels } = line;
  const read: Tip['figures'] = [
    ['Mismatches', count(line.mismatches)],
    ['Precision from captions', scored(line.precision)],
    ['Recall from captions', scored(line.recall)],
  ];
  const held = kind === 'stack' ? line.stacked : labels.map(nameOf);
  const untrained = line.untrained ? 'Not trained yet. Update learns it.' : undefined;
  return {
    title:
      kind === 'label' || kind === 'stack' ? name : `${name} · ${counted(labels.length, 'label')}`,
    figures: [...(captioned ? read : []), ['Detector’s AP50', scored(line.ap50)]],
    note: kind === 'label' ? untrained : members(held, 8),
  };
}

export function linkTip(link: ClusterLink, line: string, row: string): Tip {
  return {
    title: `${line} in “${row}”`,
    figures: [
      ['Images', count(link.images)],
      ['Matched', count(link.matches)],
      [MISMATCH_KINDS.not_detected.words, count(link.not_detected)],
      [MISMATCH_KINDS.not_captioned.words, count(link.not_captioned)],
      ['Mismatch rate', percent(link.rate)],
    ],
    note: 'Click to see these images.',
  };
}

export function rowTip(row: ImageRow): Tip {
  return {
    title: row.name,
    figures: [
      ['Images', count(row.size)],
      ['With a mismatch', count(row.mismatched)],
      ['Mismatch rate', percent(row.mismatch_rate)],
    ],
  };
}
