import { expect, test } from 'vitest';
import { parseLink } from './link';

test('a link survives what mail programs do to it', () => {
  for (const hash of ['#invitation=0af3', '#invitation=0af3).', '#invitation%3D0af3'])
    expect(parseLink(hash)).toEqual({ kind: 'invitation', secret: '0af3' });
  expect(parseLink('#reset=')).toEqual({ kind: 'reset', secret: '' });
  expect(parseLink('#other=0af3')).toBeUndefined();
});
