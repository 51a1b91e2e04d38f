/** Label colours: light enough to carry dark text, and never red, which belongs to mismatches. */

type Lab = [lightness: number, a: number, b: number];

export const COLOURS = 96;

/** The first labels get these, with far hues side by side. */
// prettier-ignore
const CHOSEN = [
  '#ffc933', '#45c8ff', '#c99bff', '#4fdc7c', '#ff9a3d', '#2fe0cf', '#f78ae8', '#c3e83f',
  '#8aa4ff', '#e0b98a', '#a6f0c6', '#fff07a', '#b9dcff', '#9dbb4a', '#e9ccff', '#45b3a2',
  '#d1a12c', '#a58cf5', '#7fb2c9',
];

let palette: string[] | undefined;

/** A label's colour, from its id alone, so that it is the same everywhere and for everyone. */
export function labelColour(id: number): string {
  return (palette ??= spread())[id % COLOURS] as string;
}

/** Each further colour is the allowed one that looks farthest from all before it. */
function spread(): string[] {
  const candidates = Array.from({ length: 16 ** 3 }, (_, index) =>
    `#${index.toString(16).padStart(3, '0')}`.replace(/\w/g, '$&$&'),
  )
    .map((hex) => ({ hex, lab: oklab(hex), gap: Infinity }))
    .filter(({ hex, lab }) => isAllowed(lab) && luminance(hex) >= 0.3);
  const colours: string[] = [];
  while (colours.length < COLOURS) {
    const hex = CHOSEN[colours.length] ?? candidates.reduce((a, b) => (b.gap > a.gap ? b : a)).hex;
    const lab = oklab(hex);
    for (const other of candidates) other.gap = Math.min(other.gap, distance(lab, other.lab));
    colours.push(hex);
  }
  return colours;
}

/** Neither white, grey, neon, nor between pink and orange. */
function isAllowed([lightness, a, b]: Lab): boolean {
  const chroma = Math.hypot(a, b);
  const hue = (Math.atan2(b, a) * 180) / Math.PI;
  return lightness < 0.94 && chroma > 0.055 && chroma < 0.23 && (hue < -15 || hue > 60);
}

export function distance(one: Lab, other: Lab): number {
  return Math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2);
}

function linear(hex: string): [number, number, number] {
  const channel = (at: number) => {
    const value = parseInt(hex.slice(at, at + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return [channel(1), channel(3), channel(5)];
}

function luminance(hex: string): number {
  const [red, green, blue] = linear(hex);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** In Oklab, equal distances look about equally different. */
export function oklab(hex: string): Lab {
  const [red, green, blue] = linear(hex);
  const long = Math.cbrt(0.41222 * red + 0.53633 * green + 0.05145 * blue);
  const middle = Math.cbrt(0.2119 * red + 0.6807 * green + 0.1074 * blue);
  const short = Math.cbrt(0.0883 * red + 0.28172 * green + 0.62998 * blue);
  return [
    0.21045 * long + 0.79362 * middle - 0.00407 * short,
    1.978 * long - 2.42859 * middle + 0.45059 * short,
    0.0259 * long + 0.78277 * middle - 0.80867 * short,
  ];
}
