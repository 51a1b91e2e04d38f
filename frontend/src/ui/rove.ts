import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

/** Keys that move the focus among an element's `items`, by so many places. Home and End work too. */
export function rove(items: string, steps: Record<string, number>): Attachment {
  return (list) =>
    on(list as HTMLElement, 'keydown', (event) => {
      const all = [...list.querySelectorAll<HTMLElement>(items)];
      const index = all.indexOf(event.target as HTMLElement);
      const step = { ...steps, Home: -index, End: all.length - 1 - index }[event.key];
      if (index < 0 || step === undefined || event.altKey || event.shiftKey) return;
      event.preventDefault();
      all[index + step]?.focus();
    });
}
