import type { Point } from '../editor/geometry';

/** Where a menu that an element opens should go. */
export function below(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}
