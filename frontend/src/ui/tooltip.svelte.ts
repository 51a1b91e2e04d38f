/** The one tooltip of all marks. Its content is always text, never markup. */

import type { Attachment } from 'svelte/attachments';

export interface Tip {
  title: string;
  /** Names and their values, drawn as a table. */
  figures?: [string, string][];
  /** A sentence below, such as what a click does. */
  note?: string;
}

const DWELL_MS = 250;

type Anchor = Element | { clientX: number; clientY: number };

class Tooltip {
  shown: { tip: Tip; around: DOMRect } | undefined = $state.raw();

  /** Beside an element, or beside the pointer of an event. */
  show(anchor: Anchor, tip: Tip): void {
    const around =
      anchor instanceof Element
        ? anchor.getBoundingClientRect()
        : new DOMRect(anchor.clientX + 8, anchor.clientY - 8, 0, 20);
    this.shown = { tip, around };
  }

  hide(): void {
    this.shown = undefined;
  }
}

export const tooltip = new Tooltip();

/** `{@attach tip(() => ({ title }))}` shows it under a resting pointer, and on keyboard focus. */
export function tip(content: () => Tip | undefined): Attachment {
  return (element) => {
    let mine: Tip | undefined;
    let timer: number | undefined;
    const show = () => (mine = content()) && tooltip.show(element, mine);
    const hide = () => {
      clearTimeout(timer);
      if (mine && tooltip.shown?.tip === mine) tooltip.hide();
    };
    const listening = new AbortController();
    const listen = (name: string, listener: () => unknown) =>
      element.addEventListener(name, listener, { signal: listening.signal });
    listen('pointerenter', () => (timer = window.setTimeout(show, DWELL_MS)));
    listen('focus', () => element.matches(':focus-visible') && show());
    for (const name of ['pointerleave', 'pointerdown']) listen(name, hide);
    // A blur may come while Svelte is removing the element, when no state may change.
    listen('blur', () => queueMicrotask(hide));
    return () => {
      listening.abort();
      queueMicrotask(hide);
    };
  };
}
