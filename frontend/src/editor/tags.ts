/** Where the name tags of boxes go, in screen pixels. */

import { type Box, clamp, overlap, type Size } from './geometry';

export const TAG_HEIGHT = 20;

export interface TagRequest {
  box: Box;
  width: number;
}

/**
 * A place for each tag that touches its box, lies inside the frame and covers no other tag.
 * Earlier requests choose first. A tag with no such place gets none.
 */
export function placeTags(requests: TagRequest[], frame: Size): (Box | undefined)[] {
  const taken: Box[] = [];
  return requests.map((request) => {
    const place = placesFor(request, frame).find((candidate) =>
      taken.every((other) => overlap(candidate, other) === 0),
    );
    if (place) taken.push(place);
    return place;
  });
}

function placesFor({ box, width }: TagRequest, frame: Size): Box[] {
  const inView = overlap(box, [0, 0, frame.width, frame.height]) > 0;
  if (!inView || width > frame.width || TAG_HEIGHT > frame.height) return [];
  const [x0, y0, x1, y1] = box;
  const tops = [y0 - TAG_HEIGHT, y0, y1, y1 - TAG_HEIGHT];
  for (let top = Math.max(y0, 0) + TAG_HEIGHT; top < Math.min(y1, frame.height); top += TAG_HEIGHT)
    tops.push(top);
  const lefts = x0 + width < frame.width ? [x0, x1 - width] : [x1 - width, x0];
  return tops.flatMap((top) =>
    lefts.map((left): Box => {
      const x = clamp(left, 0, frame.width - width);
      const y = clamp(top, 0, frame.height - TAG_HEIGHT);
      return [x, y, x + width, y + TAG_HEIGHT];
    }),
  );
}
