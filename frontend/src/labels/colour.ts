/** Light enough to carry dark text, with far hues side by side. Red belongs to mismatches. */
// prettier-ignore
const PALETTE = [
  '#ffc933', '#45c8ff', '#c99bff', '#4fdc7c', '#ff9a3d', '#2fe0cf', '#f78ae8', '#c3e83f',
  '#8aa4ff', '#e0b98a', '#a6f0c6', '#fff07a', '#b9dcff', '#9dbb4a', '#e9ccff', '#45b3a2',
  '#d1a12c', '#a58cf5', '#7fb2c9',
] as const;

/** A label's colour, from its id alone, so that it is the same everywhere and for everyone. */
export function labelColour(id: number): string {
  return PALETTE[id % PALETTE.length] ?? PALETTE[0];
}
