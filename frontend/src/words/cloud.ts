/** Where the words of a cloud go. The same words always get the same places. */

import { max, sum } from 'd3-array';
import CloudLayout from 'd3-cloud';
import { scalePow } from 'd3-scale';

export interface Sized {
  word: string;
  /** The font's size. */
  size: number;
  width: number;
  height: number;
}

export interface Cloud {
  /** `x` and `y` are the top left corner. */
  words: (Sized & { x: number; y: number })[];
  height: number;
}

export const SIZES = [12, 26] as const;
const MARGIN = { x: 10, y: 4 };

/** The height that the words' boxes may fill before all are made smaller. */
const FULL = 140;

/** The largest first. A word that is wider than the cloud is made smaller, and then cut. */
export function sizeWords(
  words: readonly { word: string; contribution: number }[],
  width: number,
  measure: (word: string, size: number) => number,
  top: number = SIZES[1],
): Sized[] {
  const largest = max(words, (one) => one.contribution) || 1;
  // Cubed, since a label's top words often differ little.
  const scale = scalePow([0, largest], [SIZES[0], top]).exponent(3);
  const room = width - 2 * MARGIN.x;
  const sized = words
    .toSorted((a, b) => b.contribution - a.contribution)
    .map(({ word, contribution }) => {
      const wanted = scale(contribution);
      const size = Math.floor(
        Math.max(SIZES[0], wanted * Math.min(1, room / measure(word, wanted))),
      );
      const text = Math.ceil(Math.min(measure(word, size), room));
      return { word, size, width: text + MARGIN.x, height: Math.ceil(size * 1.15) + MARGIN.y };
    });
  const crowded = areaOf(sized) > FULL * width && top > 20;
  return crowded ? sizeWords(words, width, measure, top - 2) : sized;
}

const areaOf = (words: readonly Sized[]) => sum(words, (word) => word.width * word.height);

/** Each word is placed as its whole box, so that no two buttons overlap. None is left out. */
export function placeWords(words: readonly Sized[], width: number): Cloud {
  const layout = new CloudLayout().overflow(false).random(() => 0.5);
  const ink = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  ink.getContext('2d')?.fillRect(0, 0, 1, 1);
  const sprites = words.flatMap(
    (datum) => layout.getSprite(ink, { width: datum.width, height: datum.height, datum }) ?? [],
  );
  for (let height = Math.max((1.15 * areaOf(words)) / width, 64); ; height *= 1.15) {
    layout.clear().size([width, Math.ceil(height)]);
    const placed = sprites.flatMap((sprite) => layout.place(sprite, { x: 0, y: 0 }) ?? []);
    if (placed.length < sprites.length) continue;
    const [first, last] = layout.bounds() ?? [
      { x: 0, y: 0 },
      { x: 0, y: 0 },
    ];
    const left = (width - first.x - last.x) / 2;
    return {
      words: placed.map(({ datum, x, y, x0, y0 }) => ({
        ...datum,
        x: Math.floor(left + x + x0),
        y: y + y0 - first.y,
      })),
      height: last.y - first.y,
    };
  }
}
