/** Numbers as the interface writes them. */

import { format } from 'd3-format';

export const count = format(',d');
export const weight = format('.2f');
export const score = format('.1f');
export const change = format('+.1f');

export function percent(share: number): string {
  return share > 0 && share < 0.01 ? '<1%' : format('.0%')(share);
}

export function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}
