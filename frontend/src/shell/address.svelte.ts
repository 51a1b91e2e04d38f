import { formatPlace, parsePlace, type Place } from './place';

/** The current place, kept in step with the browser's address and history. */
export class Address {
  place: Place = $state.raw(parsePlace(location.search));

  /** A step that Back takes back. */
  go(change: Place): void {
    const next = { ...this.place, ...change };
    if (formatPlace(next) !== formatPlace(this.place))
      history.pushState(null, '', formatPlace(next));
    this.place = next;
  }

  /** A change too small for the history. */
  amend(change: Place): void {
    this.place = { ...this.place, ...change };
    history.replaceState(null, '', formatPlace(this.place));
  }

  read(): void {
    this.place = parsePlace(location.search);
  }
}
