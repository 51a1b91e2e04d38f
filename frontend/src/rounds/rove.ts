import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import { ARROWS } from '../ui/keys.svelte';

/** The arrow keys move the focus among an element's `[data-rove]`, which stand in `columns`. */
export function rove(columns: number): Attachment<HTMLElement> {
  return (element) =>
    on(element, 'keydown', (event) => {
      const arrow = ARROWS[event.key];
      const stops = [...element.querySelectorAll<HTMLElement>('[data-rove]')];
      const from = stops.indexOf(event.target as HTMLElement);
      if (!arrow || from < 0) return;
      event.preventDefault();
      stops[from + arrow.x + arrow.y * columns]?.focus();
    });
}
