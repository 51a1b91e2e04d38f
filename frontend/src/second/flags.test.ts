import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Flag } from '../api/client';
import { listed, type Standing, successor } from './flags';

const flag = (number: number) => ({ key: `${number}`, doubt: 1 - number / 100 }) as Flag;
const standing = fc.constantFrom<Standing>('open', 'dismissed', 'fixed');

test('the list is the same before and after the server has a change', () => {
  const histories = fc.array(fc.record({ saved: standing, wanted: fc.option(standing) }));
  fc.assert(
    fc.property(histories, standing, (flags, shown) => {
      const all = flags.map((one, number) => ({ ...one, flag: flag(number) }));
      const items = all.filter(({ saved }) => saved === shown).map(({ flag }) => flag);
      const changes = all.flatMap(({ flag, wanted }) => (wanted ? { flag, standing: wanted } : []));
      const after = all.filter(({ saved, wanted }) => (wanted ?? saved) === shown);
      expect(listed(items, shown, changes)).toEqual(after.map(({ flag }) => flag));
    }),
    { seed: 1 },
  );
});

test('the selection goes on, and back from the last flag', () => {
  const flags = [0, 1, 2].map(flag);
  expect(flags.map((one) => successor(flags, one)?.key)).toEqual(['1', '2', '1']);
  expect(successor([flag(0)], flag(0))).toBeUndefined();
});
