import { expect, test } from 'vitest';
import { COLOURS, distance, labelColour, oklab } from './colour';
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

test('any two colours differ by more than can just be seen', () => {
  const colours = Array.from({ length: COLOURS }, (_, id) => oklab(labelColour(id + 40)));
  const gaps = colours.flatMap((one, index) =>
    colours.slice(0, index).map((other) => distance(one, other)),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(0.035);
  expect(oklab('#ff0000').map((value) => value.toFixed(3))).toEqual(['0.628', '0.225', '0.126']);
});
