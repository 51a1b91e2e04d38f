/** The one tooltip of all marks. Its content is always text, never markup. */

import type { Attachment } from 'svelte/attachments';

export interface Tip {
  title: string;
  /** Names and their values, drawn as a table. */
  figures?: [string, string][];
  /** A sentence below, such as what a click does. */
  note?: string;
}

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

/** `{@attach tip(() => ({ title }))}` shows it under the pointer and on keyboard focus. */
export function tip(content: () => Tip | undefined): Attachment {
  return (element) => {
    let mine: Tip | undefined;
    const show = (event: Event) => {
      if (event.type === 'focus' && !element.matches(':focus-visible')) return;
      if ((mine = content())) tooltip.show(element, mine);
    };
    const hide = () => mine && tooltip.shown?.tip === mine && tooltip.hide();
    const listening = new AbortController();
    const { signal } = listening;
    for (const name of ['pointerenter', 'focus']) element.addEventListener(name, show, { signal });
    for (const name of ['pointerleave', 'blur']) element.addEventListener(name, hide, { signal });
    return () => {
      listening.abort();
      queueMicrotask(hide);
    };
  };
}
