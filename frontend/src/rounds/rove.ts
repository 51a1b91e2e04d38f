import { rove as roveBy } from '../ui/rove';

/** The arrow keys move the focus among an element's `[data-rove]`, which stand in `columns`. */
export const rove = (columns: number) =>
  roveBy('[data-rove]', { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns });
