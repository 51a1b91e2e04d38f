/** Numbers as the interface writes them. */

import { format } from 'd3-format';

export const count = format(',d');
export const percent = format('.0%');
export const weight = format('.2f');
export const score = format('.1f');
export const change = format('+.1f');

export function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}
