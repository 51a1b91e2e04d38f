import { pairs, sum } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ClusterLink } from '../api/client';
import { lightUp } from './lighting';
import { formatLink, parseLink } from './links/address';
import { layOutLinks } from './links/layout';
import { aspectOf, GAP, INSET, layOutRows } from './rows/layout';
import { LINE, lineMiddles, parentAt } from './tree/layout';

const side = fc.integer({ min: 1, max: 4000 });
const pictured = fc.array(fc.record({ image: fc.record({ width: side, height: side }) }), {
  minLength: 1,
  maxLength: 10,
});

test('rows keep inside the width and apart, and scroll only if there are many', () => {
  const frames = fc.record({
    width: fc.integer({ min: 400, max: 1600 }),
    height: fc.integer({ min: 550, max: 1300 }),
  });
  fc.assert(
    fc.property(
      fc.array(pictured, { minLength: 1, maxLength: 30, size: 'max' }),
      frames,
      (all, frame) => {
        const rows = all.map((representatives, index) => ({ key: `${index}`, representatives }));
        const { places, beside } = layOutRows(rows, frame);
        const placed = [...places.values()];
        placed.forEach(({ pictures, height }, index) => {
          const widths = (all[index] ?? []).map(({ image }) => aspectOf(image) * pictures + GAP);
          expect(sum(widths) - GAP + beside + 2 * INSET).toBeLessThan(frame.width + 0.01);
          expect(pictures).toBeGreaterThan(0);
          expect(pictures).toBeLessThan(height);
        });
        for (const [a, b] of pairs(placed)) expect(a.y + a.height).toBeLessThan(b.y + 0.01);
        const bottom = Math.max(...placed.map(({ y, height }) => y + height));
        if (rows.length <= 14) expect(bottom).toBeLessThan(frame.height + 0.01);
      },
    ),
    { seed: 1 },
  );
});

const link = (line: string, row: string, images = 10, mismatched = 0) =>
  ({ line, row, images, mismatched, rate: mismatched / images }) as ClusterLink;

test('a row’s links end on it, in the order of their lines', () => {
  const keys = Array.from({ length: 60 }, (_, index) => `l${index}`);
  const starts = lineMiddles(keys.map((key) => ({ key })));
  const rows = new Map([['r', { y: 100, height: 40 }]]);
  fc.assert(
    fc.property(fc.shuffledSubarray(keys), (chosen) => {
      const links = [...chosen, 'gone'].map((line) => link(line, 'r'));
      const strands = layOutLinks(links, starts, rows, 0.5);
      expect(strands).toHaveLength(chosen.length);
      for (const { to } of strands) expect(Math.abs(to - 120)).toBeLessThan(20);
      for (const [a, b] of pairs(strands)) expect(a.from < b.from && a.to < b.to).toBe(true);
    }),
    { seed: 1 },
  );
});

const LINES = [
  { key: 'animal', parent: 'root', kind: 'expanded' },
  { key: 'pet', parent: 'animal', kind: 'expanded' },
  { key: 'dog', parent: 'pet', kind: 'label' },
  { key: 'more', parent: 'animal', kind: 'stack' },
  { key: 'vehicle', parent: 'root', kind: 'collapsed' },
] as const;

test('a link is red from the threshold on, and never without a mismatch', () => {
  const links = [link('dog', 'r', 10, 5), link('more', 'r', 100, 49), link('vehicle', 'r')];
  const rows = new Map([['r', { y: 0, height: 40 }]]);
  const red = (threshold: number) =>
    layOutLinks(links, lineMiddles([...LINES]), rows, threshold).map((strand) => strand.red);
  expect(red(0.5)).toEqual([true, false, false]);
  expect(red(0)).toEqual([true, true, false]);
});

test('a group lights its members’ links, a row its lines, and a link its ends', () => {
  const links = [link('dog', 'a'), link('more', 'b'), link('vehicle', 'b')];
  const lit = (hovered: object) =>
    Object.values(lightUp(hovered, [...LINES], links)).map((keys) => [...keys].join());
  expect(lit({ line: 'animal' })).toEqual(['animal,pet,dog,more', 'dog_a,more_b', 'a,b']);
  expect(lit({ row: 'b' })).toEqual(['more,vehicle', 'more_b,vehicle_b', 'b']);
  expect(lit({ line: 'more', row: 'b' })).toEqual(['more', 'more_b', 'b']);
});

test('a drop finds the group under it, but not the present one or a descendant', () => {
  const parents = (moved: (typeof LINES)[number]) =>
    [0, 1, 2, 3, 4, 5].map((index) => parentAt((index + 0.5) * LINE, moved, [...LINES]) ?? '-');
  expect(parents(LINES[2]).join(' ')).toBe('animal - - animal vehicle root');
  expect(parents(LINES[0]).join(' ')).toBe('- - - - vehicle -');
});

test('a link survives the URL', () => {
  const place = { nodes: ['l3', 'g-1f'], row: 'r-2' };
  expect(parseLink(formatLink(place))).toEqual(place);
  expect(parseLink('nonsense')).toBeUndefined();
});
