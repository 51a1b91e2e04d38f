import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatScope, parseScope } from './scope';

test('a scope survives the address', () => {
  const id = fc.nat(999_999_999);
  const scopes = fc.oneof(
    fc.constant({}),
    fc.record({ label: id }),
    fc.record({ decision: fc.array(id, { minLength: 1 }) }),
  );
  const survives = fc.property(scopes, (scope) => {
    expect(parseScope(formatScope(scope))).toEqual(scope);
  });
  fc.assert(survives, { seed: 4 });
});

test.each([undefined, '', 'l', '1_', '-1', 'l1_2', '<b>'])('%s is no scope', (text) => {
  expect(parseScope(text)).toBeUndefined();
});
