/** Where each link starts and ends, and how it looks. */

import { group, max } from 'd3-array';
import { scaleSqrt } from 'd3-scale';
import type { ClusterLink } from '../../api/client';
import { linkKey } from '../lighting';

const WIDTHS = [1, 4.5];
const FAN_STEP = 7;

export interface Strand {
  key: string;
  link: ClusterLink;
  /** Heights in the tree and among the rows, before either is scrolled. */
  from: number;
  to: number;
  width: number;
  red: boolean;
}

export function isRed(link: Pick<ClusterLink, 'rate' | 'mismatched'>, threshold: number): boolean {
  return link.mismatched > 0 && link.rate >= threshold;
}

/**
 * The links from top to bottom. A row's links fan out along its edge in the order of their lines,
 * so that they do not cross there and each can be pointed at.
 */
export function layOutLinks(
  links: ClusterLink[],
  starts: Map<string, number>,
  rows: Map<string, { y: number; height: number }>,
  threshold: number,
): Strand[] {
  const width = scaleSqrt([0, max(links, (link) => link.images) || 1], WIDTHS);
  const joined = links
    .flatMap((link) => {
      const [from, row] = [starts.get(link.line), rows.get(link.row)];
      return from === undefined || !row ? [] : [{ link, from, row }];
    })
    .sort((a, b) => a.from - b.from || a.row.y - b.row.y);
  const fans = group(joined, ({ row }) => row);
  return joined.map((one) => {
    const { link, from, row } = one;
    const fan = fans.get(row) ?? [];
    const step = Math.min(FAN_STEP, (row.height * 0.7) / fan.length);
    const to = row.y + row.height / 2 + (fan.indexOf(one) - (fan.length - 1) / 2) * step;
    const red = isRed(link, threshold);
    return { key: linkKey(link), link, from, to, width: width(link.images), red };
  });
}
