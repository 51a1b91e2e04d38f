/** The links as a keyed join: those that stay glide to their new ends, and new ones fade in. */

import { easeCubicOut } from 'd3-ease';
import { select } from 'd3-selection';
import { linkHorizontal } from 'd3-shape';
import 'd3-transition';
import type { Lit } from '../lighting';
import type { Strand } from './layout';

export interface Frame {
  width: number;
  /** How far the tree and the rows are scrolled. */
  treeTop: number;
  rowsTop: number;
}

const curve = linkHorizontal();

const marksOf = (svg: SVGSVGElement) => select(svg).selectAll<SVGGElement, Strand>('g');

export function drawLinks(
  svg: SVGSVGElement,
  strands: Strand[],
  { width, treeTop, rowsTop }: Frame,
  describe: (strand: Strand) => string,
  duration: number,
): void {
  const path = ({ from, to }: Strand) =>
    curve({ source: [0, from - treeTop], target: [width, to - rowsTop] });
  const marks = marksOf(svg)
    .data(strands, ({ key }) => key)
    .join((enter) => {
      const mark = enter.append('g').attr('role', 'button');
      mark.append('path').attr('class', 'reach');
      mark.append('path').attr('class', 'ink').attr('d', path);
      return mark;
    })
    .attr('data-link', ({ key }) => key)
    .attr('aria-label', describe)
    .attr('tabindex', (_, index) => (index ? -1 : 0))
    .classed('red', ({ red }) => red);
  marks.select('.reach').attr('d', path);
  const ink = marks.select('.ink').attr('stroke-width', (strand) => strand.width);
  if (duration) ink.transition().duration(duration).ease(easeCubicOut).attr('d', path);
  else ink.interrupt().attr('d', path);
}

export function lightLinks(svg: SVGSVGElement, lit?: Lit): void {
  marksOf(svg)
    .classed('lit', ({ key }) => !!lit?.links.has(key))
    .classed('dim', ({ key }) => !!lit && !lit.links.has(key));
}

export function strandAt(target: EventTarget | null): Strand | undefined {
  const mark = (target as Element).closest('g');
  return mark ? select<SVGGElement, Strand>(mark).datum() : undefined;
}
