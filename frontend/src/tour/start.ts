import type { Address } from '../shell/address.svelte';

const STORED = 'capsight-tour';

export function isOffered(): boolean {
  return localStorage.getItem(STORED) === null;
}

export function closeOffer(): void {
  localStorage.setItem(STORED, 'offered');
}

/** The tour's code is loaded only for those who take it. */
export async function startTour(address: Address): Promise<void> {
  closeOffer();
  const { runTour } = await import('./tour');
  runTour(address);
}
