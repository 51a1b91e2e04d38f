/** A guided tour of the Overview's encodings. Its texts are markup, so none may come from data. */

import { driver, type Side } from 'driver.js';
import 'driver.js/dist/driver.css';
import { prefersReducedMotion } from 'svelte/motion';
import type { Address } from '../shell/address.svelte';
import { NO_SEARCH, type Place } from '../shell/place';
import './tour.css';

interface Stop {
  /** The `data-tour` of what it points at. */
  at: string;
  side: Side;
  title: string;
  text: string;
  /** What it opens, to have something to point at. */
  opens?: 'row' | 'label';
}

const STOPS: Stop[] = [
  {
    at: 'tree',
    side: 'right',
    title: 'The label tree',
    text: 'Similar labels are grouped, and the number is their mismatches. The switch gives the room to the most mismatched labels or the least correct; the rest are collapsed or stacked. Rename a group, or drag a label to another.',
  },
  {
    at: 'gauges',
    side: 'right',
    title: 'Precision and recall',
    text: 'How well captions give a label. A short violet bar means that they give it when it is not there. A short blue bar means that they often leave it out.',
  },
  {
    at: 'links',
    side: 'right',
    title: 'Links',
    text: 'A link joins labels to the images that they occur in, and is wider for more images. Red and dashed, captions and detections often disagree there. Click one to see how.',
  },
  {
    at: 'rows',
    side: 'left',
    title: 'Image rows',
    text: 'Each row is a cluster of similar images, with its size and mismatch rate. Its ten pictures favour the unusual and the mismatched. Click one to correct its boxes.',
  },
  {
    at: 'images',
    side: 'left',
    opens: 'row',
    title: 'The grid',
    text: 'A row’s name opens all its images, similar ones together, mismatched ones red. Zoom into a red region down to the pictures. Drag one to the strip above to make it a representative.',
  },
  {
    at: 'panel',
    side: 'left',
    opens: 'label',
    title: 'The word cloud',
    text: 'Selecting a label shows the words that give it, larger for a larger contribution. Click a word to read its captions.',
  },
  {
    at: 'search',
    side: 'bottom',
    title: 'Search',
    text: 'Find images by their captions, by a description, or by a box that they resemble. Filter them by label, confidence, mismatch and state.',
  },
  {
    at: 'update',
    side: 'bottom',
    title: 'Update',
    text: 'Your decisions are saved as you make them. Update learns from them, and these views follow the new round.',
  },
];

const WAIT_MS = 2000;

/** It leaves the address as it found it. */
export function runTour(address: Address): void {
  const none = { row: undefined, zoom: undefined, link: undefined, image: undefined };
  const plain: Place = { ...NO_SEARCH, ...none, label: undefined, word: undefined };
  const before = { ...plain, ...address.place };
  const examples: Place = {};

  function show(opens?: Stop['opens']) {
    const first = (name: string) => document.querySelector<HTMLElement>(`[data-${name}]`)?.dataset;
    const label = first('label')?.label;
    examples.row ??= first('row')?.row;
    examples.label ??= label === undefined ? undefined : Number(label);
    address.amend({ ...plain, screen: 'overview', ...(opens && { [opens]: examples[opens] }) });
  }

  const go = (index: number) => {
    if (index >= STOPS.length) return tour.destroy();
    if (index < 0) return;
    show(STOPS[index]?.opens);
    requestAnimationFrame(() => tour.drive(index));
  };
  const tour = driver({
    steps: STOPS.map(({ at, side, title, text }) => ({
      element: `[data-tour=${at}]`,
      popover: { title, description: text, side, align: at === 'update' ? 'end' : 'start' },
    })),
    animate: !prefersReducedMotion.current,
    showProgress: true,
    prevBtnText: 'Back',
    overlayOpacity: 0.45,
    stagePadding: 4,
    disableActiveInteraction: true,
    waitForElement: WAIT_MS,
    popoverClass: 'tour',
    onNextClick: () => go((tour.getActiveIndex() ?? 0) + 1),
    onPrevClick: () => go((tour.getActiveIndex() ?? 0) - 1),
    onDestroyed: () => address.amend(before),
  });
  go(0);
}
