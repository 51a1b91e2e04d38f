import { expect, test } from 'vitest';
import { labelColour } from './colour';
import { search } from './search';

test('search puts the exact name first, and ignores case and accents', () => {
  const labels = ['bobcat', 'big cat', 'cattle', 'Cat', 'Café'].map((name) => ({ name }));
  const found = (query: string) => search(labels, query).map(({ name }) => name);
  expect(found('cat ')).toEqual(['Cat', 'cattle', 'big cat', 'bobcat']);
  expect(found('cafe')).toEqual(['Café']);
  expect(found('')).toHaveLength(5);
});

test('no label is red', () => {
  for (let id = 0; id < 100; id++) {
    const channel = (at: number) => parseInt(labelColour(id).slice(at, at + 2), 16);
    expect(channel(1) - Math.max(channel(3), channel(5))).toBeLessThan(110);
  }
});
