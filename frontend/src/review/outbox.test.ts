import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ApiError } from '../api/client';
import { Outbox } from './outbox.svelte';

test('through any failures, each item is saved or refused once, in order', async () => {
  vi.useFakeTimers();
  // For each item: the statuses of its failed tries, and whether it is refused in the end.
  const fates = fc.array(fc.tuple(fc.array(fc.constantFrom(0, 401, 500, 507)), fc.boolean()));
  const property = fc.asyncProperty(fates, async (fate) => {
    const statuses = fate.map(([failures, refused]) => [...failures, ...(refused ? [409] : [])]);
    const sent: number[] = [];
    const left: [number, boolean][] = [];
    const outbox = new Outbox<number>(
      async (item) => {
        sent.push(item);
        const status = statuses[item]?.shift();
        return status === undefined ? undefined : new ApiError('', status);
      },
      (item, refusal) => left.push([item, !!refusal]),
    );
    fate.forEach((_, item) => outbox.add(item));
    await vi.runAllTimersAsync();
    await outbox.flushed();

    expect(sent).toEqual(fate.flatMap(([failed], item) => Array(failed.length + 1).fill(item)));
    expect(left).toEqual(fate.map(([, refused], item) => [item, refused]));
    expect([outbox.pending, outbox.failure]).toEqual([[], undefined]);
  });
  await fc.assert(property, { seed: 1 });
});
