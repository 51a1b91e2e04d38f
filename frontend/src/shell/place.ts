/** The selection that all views share, and its form in the URL. */

export const SCREENS = ['overview', 'review', 'rounds', 'second', 'team'] as const;
export type Screen = (typeof SCREENS)[number];
export const SCREEN_NAMES: Record<Screen, string> = {
  overview: 'Overview',
  review: 'Review',
  rounds: 'Rounds',
  second: 'Second look',
  team: 'Team',
};

const text = (given: string) => given || undefined;
const whole = (given: string) => (/^\d{1,9}$/.test(given) ? Number(given) : undefined);
const share = (given: string) => (/^(0(\.\d+)?|1)$/.test(given) ? Number(given) : undefined);
const oneOf =
  <const T extends string>(words: readonly T[]) =>
  (given: string) =>
    words.find((word) => word === given);

/** How each field is read. What does not fit is left out. */
const FIELDS = {
  project: text,
  screen: oneOf(SCREENS),
  /** The selected label. Review lists only its images. */
  label: whole,
  image: whole,
  /** A box's key. Without one, the first box that waits for a decision is selected. */
  box: text,
  /** The editor hides detections below it. */
  confidence: share,
  /** Review's mode. Without it, one image at a time. */
  mode: oneOf(['wall']),
  /** The order of Review's queue. Without it, by expected gain. */
  order: oneOf(['mismatch']),
  /** The decisions whose reach is shown. */
  reach: text,
  /** The label tree's focus. */
  node: text,
  /** What the tree cut counts as important. Without it, mismatches. */
  importance: oneOf(['correctness']),
  /** A link is red from this mismatch rate. */
  threshold: share,
  /** The image cluster that is open as a grid. */
  row: text,
  /** The link whose images are listed. */
  link: text,
  /** The grid's region. */
  zoom: text,
  /** The word of the word cloud whose captions are listed. */
  word: text,
  /** The search's text, its kind, its example box, and its filters. */
  q: text,
  by: oneOf(['captions', 'description', 'box']),
  like: text,
  kind: text,
  state: text,
  least: share,
  /** The round that the Rounds screen shows, and what it shows of it. */
  round: whole,
  view: text,
  /** The annotation session that Review works in. */
  session: whole,
  /** The session whose figures Team shows, and the disagreement that is open there. */
  team: whole,
  dispute: text,
  /** Which flags Second look lists. Without it, the open ones. */
  flags: oneOf(['dismissed']),
};

export type Place = { [Name in keyof typeof FIELDS]?: ReturnType<(typeof FIELDS)[Name]> };

export function parsePlace(search: string): Place {
  const query = new URLSearchParams(search);
  const fields = Object.entries(FIELDS).map(([name, read]) => [name, read(query.get(name) ?? '')]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

export function formatPlace(place: Place): string {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** An address without a screen that names an image dates from when Review was the only one. */
export function screenOf(place: Place, trained: boolean): Screen {
  return place.screen ?? (trained && place.image === undefined ? 'overview' : 'review');
}

/** Whether search results take the Overview's middle. */
export function isSearch({ q, like, kind, state, least }: Place): boolean {
  return [q, like, kind, state, least].some((field) => field !== undefined);
}

/** The change that ends a search. */
export const NO_SEARCH: Place = {
  q: undefined,
  by: undefined,
  like: undefined,
  kind: undefined,
  state: undefined,
  least: undefined,
};
