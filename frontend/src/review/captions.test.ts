import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markWords } from './captions';

function marked(caption: string, ...words: string[]) {
  const given = words.map((word, label_id) => ({ word, label_id }));
  return markWords(caption, given).filter(({ label }) => label !== undefined);
}

test('whole words are marked, in any case, and phrases before their parts', () => {
  expect(marked('Dogs eat a Hot-dog, doggedly.', 'dog', 'hot dog')).toEqual([
    { text: 'Dogs', label: 0 },
    { text: 'Hot-dog', label: 1 },
  ]);
  expect(marked('Un café, du caféier', 'café')).toEqual([{ text: 'café', label: 0 }]);
});

test('the spans spell the caption, whatever signs the words hold', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab É.*([\\<') });
  fc.assert(
    fc.property(text, fc.array(text), (caption, words) => {
      const given = words.map((word, label_id) => ({ word, label_id }));
      const spans = markWords(caption, given);
      return spans.map((span) => span.text).join('') === caption;
    }),
    { seed: 1 },
  );
});
