import { hcl } from 'd3-color';

/** From amber to violet. The reds on either side belong to mismatches. */
const FIRST_HUE = 68;
const HUE_RANGE = 250;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * A label's colour, from its id alone, so that it is the same everywhere and for everyone.
 * Labels with near ids get far hues. All are light enough to carry dark text.
 */
export function labelColour(id: number): string {
  const hue = FIRST_HUE + ((id * GOLDEN_RATIO) % 1) * HUE_RANGE;
  return hcl(hue, 62, 70 + (id % 3) * 7).formatHex();
}
