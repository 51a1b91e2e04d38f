/** Finding the words that gave a label in the captions. */

export interface Span {
  text: string;
  label?: number;
}

/** A caption cut into spans, which together spell it. Longer phrases win over their parts. */
export function markWords(caption: string, given: { word: string; label_id: number }[]): Span[] {
  const phrases = given
    .map(({ word, label_id }) => ({ parts: word.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [], label_id }))
    .filter(({ parts }) => parts.length)
    .sort((a, b) => b.parts.length - a.parts.length);
  if (!phrases.length) return [{ text: caption }];

  const choices = phrases.map(({ parts }) => `(${parts.join('[^\\p{L}\\p{N}]+')}(?:e?s)?)`);
  const pattern = new RegExp(
    `(?<![\\p{L}\\p{N}])(?:${choices.join('|')})(?![\\p{L}\\p{N}])`,
    'giu',
  );
  const spans: Span[] = [];
  let end = 0;
  for (const match of caption.matchAll(pattern)) {
    const label = phrases[match.slice(1).findIndex(Boolean)]?.label_id;
    spans.push({ text: caption.slice(end, match.index) }, { text: match[0], label });
    end = match.index + match[0].length;
  }
  return [...spans, { text: caption.slice(end) }].filter((span) => span.text);
}
