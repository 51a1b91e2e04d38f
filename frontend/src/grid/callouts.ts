/** Which mismatched images are shown beside their cells, and where. */

import {
  area,
  type Box,
  clamp,
  contains,
  fit,
  overlap,
  type Point,
  type Size,
  sizeOf,
} from '../editor/geometry';
import { boxOf, type Scene, spotAt } from './frame';
import { faceOf, isMismatched, type Member } from './level';

export interface Callout {
  member: Member;
  box: Box;
  /** The leader line, from the edge of the cell to the edge of the picture. */
  line: [Point, Point];
}

/** The share of the stage that pictures may cover. */
const COVER = 0.15;
const MOST_TRIED = 300;
const GAP = 6;
const THINNEST = 24;
const DIRECTIONS = 12;
const REACHES = [18, 40, 72];

function calloutSize({ width, height }: Size): Size {
  const tall = Math.round(clamp(Math.sqrt(width * height) / 9, 54, 108));
  return { width: Math.round((tall * 4) / 3), height: tall };
}

/**
 * From the worst image on. One is passed over if it is close to one that is shown, or has no room.
 * Of its free places, it takes the one that hides the fewest cells, and red ones least of all.
 */
export function placeCallouts(scene: Scene, stage: Size): Callout[] {
  const size = calloutSize(stage);
  const most = Math.floor((COVER * stage.width * stage.height) / (size.width * size.height));
  const whole: Box = [0, 0, stage.width, stage.height];
  const placed: Callout[] = [];
  for (const member of scene.level.ranked().slice(0, MOST_TRIED).filter(isMismatched)) {
    if (placed.length >= most) break;
    const cell = boxOf(scene.frame, member.cell);
    const from = middleOf(cell);
    const crowded = ({ box, line }: Callout) =>
      overlap(grown(box), cell) > 0 || distance(line[0], from) < size.height;
    if (placed.some(crowded)) continue;
    const [best] = placesAround(cell, size)
      .map((box): Callout => ({ member, box, line: leader(cell, box) }))
      .filter(({ box }) => overlap(grown(box), whole) === area(grown(box)))
      .filter(
        (one) => !placed.some((other) => blocks(scene, one, other) || blocks(scene, other, one)),
      )
      .map((one) => ({
        one,
        cost: hidden(scene, one.box) + distance(...one.line) / size.width / 2,
      }))
      .sort((a, b) => a.cost - b.cost);
    if (best) placed.push(best.one);
  }
  return placed;
}

/** The part of a callout's room that a picture of this shape fills. It still meets the line. */
export function snug({ box, line: [, end] }: Callout, picture: Size): Box {
  const { scale } = fit(picture, sizeOf(box), 0);
  const [width, height] = [picture.width, picture.height].map((side) =>
    Math.max(side * scale, THINNEST),
  ) as [number, number];
  const left = clamp(end.x - width / 2, box[0], box[2] - width);
  const top = clamp(end.y - height / 2, box[1], box[3] - height);
  return [left, top, left + width, top + height].map(Math.round) as Box;
}

function placesAround(cell: Box, { width, height }: Size): Box[] {
  const { x, y } = middleOf(cell);
  const side = cell[2] - cell[0];
  return REACHES.flatMap((reach) =>
    Array.from({ length: DIRECTIONS }, (_, turn): Box => {
      const angle = (2 * Math.PI * turn) / DIRECTIONS;
      const [across, down] = [Math.cos(angle), Math.sin(angle)];
      const clear = Math.min((width + side) / Math.abs(across), (height + side) / Math.abs(down));
      const left = Math.round(x + across * (clear / 2 + reach) - width / 2);
      const top = Math.round(y + down * (clear / 2 + reach) - height / 2);
      return [left, top, left + width, top + height];
    }),
  );
}

/** Whether one's picture is in the way of the other's picture, cell or line. */
function blocks({ frame }: Scene, one: Callout, other: Callout): boolean {
  const room = grown(one.box);
  const [from, to] = other.line;
  const along = [0, 0.25, 0.5, 0.75].map((share) => ({
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
  }));
  return (
    overlap(room, other.box) > 0 ||
    overlap(room, boxOf(frame, other.member.cell)) > 0 ||
    along.some((point) => contains(room, point))
  );
}

/** What a picture hides, from 0 off the grid to 1 over red cells alone. */
function hidden({ level, frame }: Scene, [x0, y0, x1, y1]: Box): number {
  const [first, last] = [spotAt(frame, { x: x0, y: y0 }), spotAt(frame, { x: x1, y: y1 })];
  let sum = 0;
  for (let row = first.row; row <= last.row; row++)
    for (let column = first.column; column <= last.column; column++) {
      const cell = level.at({ column, row });
      if (cell) sum += cell.buried || isMismatched(faceOf(cell)) ? 1 : 0.25;
    }
  return sum / ((last.row - first.row + 1) * (last.column - first.column + 1));
}

function leader(cell: Box, picture: Box): [Point, Point] {
  const onto = ([x0, y0, x1, y1]: Box, { x, y }: Point) => ({
    x: clamp(x, x0, x1),
    y: clamp(y, y0, y1),
  });
  const end = onto(picture, middleOf(cell));
  return [onto(cell, end), end];
}

function grown([x0, y0, x1, y1]: Box): Box {
  return [x0 - GAP, y0 - GAP, x1 + GAP, y1 + GAP];
}

function middleOf([x0, y0, x1, y1]: Box): Point {
  return { x: (x0 + x1) / 2, y: (y0 + y1) / 2 };
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
