/** Drawing one cell on a canvas: a coloured tile with its sign, or a picture with its boxes. */

import type { ImageCard } from '../api/client';
import { type Box, fit, sizeOf, toScreen } from '../editor/geometry';
import { labelColour } from '../labels/colour';
import { CONFIDENT } from '../review/acts';
import { marksOf } from '../review/marks';
import { isMismatched, type State } from './level';

type Pen = CanvasRenderingContext2D;

const TOKENS = {
  unrelated: '--wash',
  matched: '--cell-matched',
  mismatch: '--cell-mismatch',
  alarm: '--mismatch',
  paper: '--photo-paper',
  text: '--text',
  ink: '--photo-ink',
};
export type Palette = Record<keyof typeof TOKENS, string>;

export interface Look {
  state: State;
  /** Mismatched images hang beneath it. */
  buried: boolean;
  /** From 0 to 1: how deep its colour is. */
  strength: number;
}

export interface Picture {
  card: ImageCard;
  pixels: CanvasImageSource;
}

const DASHES = { solid: [], dashed: [4.5, 4.5], dotted: [0.1, 4] };
const BADGE = 14;
const PALEST = 0.22;

/** The theme's colours as they are now. A canvas cannot read tokens. */
export function readPalette(): Palette {
  const probe = document.body.appendChild(document.createElement('i'));
  const colours = Object.entries(TOKENS).map(([name, token]) => {
    probe.style.color = `var(${token})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(colours);
}

/** Give a canvas the screen's resolution, clear it, and draw on it in CSS pixels. */
export function penOf(canvas: HTMLCanvasElement, width: number, height: number): Pen | undefined {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext('2d') ?? undefined;
  pen?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen?.clearRect(0, 0, width, height);
  return pen;
}

function colourOf(look: Look, palette: Palette): string {
  if (isMismatched(look)) return palette.mismatch;
  return look.state === 'unrelated' ? palette.unrelated : palette.matched;
}

export function paintTile(pen: Pen, box: Box, look: Look, palette: Palette, plain = false): void {
  const gap = box[2] - box[0] < 20 ? 1 : 2;
  const [x, y, width, height] = [box[0], box[1], box[2] - box[0] - gap, box[3] - box[1] - gap];
  const opacity = pen.globalAlpha;
  pen.fillStyle = colourOf(look, palette);
  pen.globalAlpha = opacity * (PALEST + (1 - PALEST) * look.strength);
  pen.fillRect(x, y, width, height);
  pen.globalAlpha = opacity;
  if (plain) return;
  paintSign(pen, x, y, width, look, palette);
  if (look.buried) paintCorner(pen, x + width, y, Math.min(width * 0.45, BADGE), palette);
}

/** A minus for what the detector lacks, a plus for what only it has, and a tick for settled. */
function paintSign(pen: Pen, x: number, y: number, side: number, look: Look, palette: Palette) {
  if (isMismatched(look)) {
    const thick = side % 2 && side < 14 ? 1 : 2;
    const long = thick + 2 * Math.min(Math.round(side / 5), 4);
    const [near, far] = [Math.round((side - long) / 2), Math.round((side - thick) / 2)];
    pen.fillStyle = look.strength < 0.5 ? palette.alarm : palette.paper;
    pen.fillRect(x + near, y + far, long, thick);
    if (look.state === 'not_captioned') pen.fillRect(x + far, y + near, thick, long);
  } else if (look.state === 'settled') {
    const [arm, middle] = [Math.min(side / 4, 5), side / 2];
    pen.beginPath();
    pen.moveTo(x + middle - arm, y + middle);
    pen.lineTo(x + middle - arm / 3, y + middle + arm * 0.7);
    pen.lineTo(x + middle + arm, y + middle - arm * 0.7);
    stroke(pen, palette.text, 1.5);
  }
}

function paintCorner(pen: Pen, right: number, top: number, leg: number, palette: Palette) {
  pen.beginPath();
  pen.moveTo(right - leg, top);
  pen.lineTo(right, top);
  pen.lineTo(right, top + leg);
  pen.fillStyle = palette.alarm;
  pen.fill();
}

/** The picture keeps its aspect ratio, inside a frame of the state's colour. */
export function paintPicture(
  pen: Pen,
  box: Box,
  look: Look,
  { card, pixels }: Picture,
  palette: Palette,
  plain = false,
): void {
  const cell = sizeOf(box);
  const rim = cell.width < 100 ? 2 : 3;
  const view = fit(card, cell, rim + 1.5);
  Object.assign(view, { x: view.x + box[0], y: view.y + box[1] });
  const corners = toScreen([0, 0, card.width, card.height], view).map(Math.round) as Box;
  const [[x, y], { width, height }] = [corners, sizeOf(corners)];
  const opacity = pen.globalAlpha;
  if (look.state === 'unrelated') pen.globalAlpha *= 0.5;
  else {
    pen.fillStyle = colourOf(look, palette);
    pen.fillRect(x - rim, y - rim, width + 2 * rim, height + 2 * rim);
  }
  pen.drawImage(pixels, x, y, width, height);
  pen.globalAlpha = opacity;
  if (plain) return;

  const thick = cell.width < 80 ? 1 : 1.5;
  for (const mark of marksOf(card, CONFIDENT)) {
    const [x0, y0, x1, y1] = toScreen(mark.box, view);
    pen.beginPath();
    pen.rect(x0, y0, x1 - x0, y1 - y0);
    pen.globalAlpha = 0.45;
    stroke(pen, palette.ink, thick + 1);
    pen.globalAlpha = opacity;
    stroke(pen, labelColour(mark.label_id), thick, DASHES[mark.stroke]);
  }
  if (isMismatched(look) || look.state === 'settled') {
    const side = cell.width < 80 ? 12 : BADGE + 2;
    pen.fillStyle = colourOf(look, palette);
    pen.fillRect(x - rim, y - rim, side, side);
    paintSign(pen, x - rim, y - rim, side, { ...look, strength: 1 }, palette);
  }
  if (look.buried) paintCorner(pen, x + width + rim, y - rim, BADGE, palette);
}

function stroke(pen: Pen, colour: string, width: number, dashes: number[] = []): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = 'round';
  pen.setLineDash(dashes);
  pen.stroke();
}
