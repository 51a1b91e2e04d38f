/**
 * Handing an image to a slot. It follows the pointer, not HTML drag and drop, so that a canvas
 * can start it: the source calls `carryImage`, and a slot has `{@attach imageSlot(take)}`.
 */

import type { Attachment } from 'svelte/attachments';

export interface Carried {
  id: number;
  thumbnail_url: string;
}

const SLOP = 5;
const DROP = 'imagedrop';

/** While an image is carried, `<body>` has the class `carrying`, and a slot under it `receiving`. */
export function imageSlot(take: (image: Carried) => void): Attachment {
  return (slot) => {
    const ondrop = (event: Event) => take((event as CustomEvent<Carried>).detail);
    slot.setAttribute('data-image-slot', '');
    slot.addEventListener(DROP, ondrop);
    return () => slot.removeEventListener(DROP, ondrop);
  };
}

/**
 * Call it when the button goes down on an image, or later while it is held. Nothing shows until
 * the pointer has moved, so a click stays a click. Escape, or a drop elsewhere, does nothing.
 */
export function carryImage(from: { clientX: number; clientY: number }, image: Carried): void {
  if (!document.querySelector('[data-image-slot]')) return;
  const ghost = Object.assign(new Image(), { src: image.thumbnail_url, className: 'carried' });
  const listening = new AbortController();
  let slot: Element | null | undefined;

  function move({ clientX: x, clientY: y }: PointerEvent) {
    if (!ghost.isConnected && Math.hypot(x - from.clientX, y - from.clientY) < SLOP) return;
    if (!ghost.isConnected) document.body.append(ghost);
    document.body.classList.add('carrying');
    ghost.style.translate = `${x + 8}px ${y + 8}px`;
    slot?.classList.remove('receiving');
    slot = document.elementFromPoint(x, y)?.closest('[data-image-slot]');
    slot?.classList.add('receiving');
  }

  function end() {
    listening.abort();
    ghost.remove();
    document.body.classList.remove('carrying');
    slot?.classList.remove('receiving');
  }

  function drop() {
    end();
    slot?.dispatchEvent(new CustomEvent(DROP, { detail: image }));
  }

  function cancel(event: KeyboardEvent) {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    end();
  }

  const options = { signal: listening.signal, capture: true };
  addEventListener('pointermove', move, options);
  addEventListener('pointerup', drop, options);
  addEventListener('pointercancel', end, options);
  addEventListener('keydown', cancel, options);
}
