import { select, type Selection } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity } from 'd3-zoom';
import { fit, type Size, type View } from './geometry';

const MARGIN = 24;
/** A narrower frame has little room to spare for a margin. */
const NARROW = 600;
const CLOSEST = 24;

/** Zoom by wheel or pinch, and pan with Shift or the middle button. A plain drag is for boxes. */
export class Camera {
  frame: Size = $state({ width: 0, height: 0 });
  #transform = $state.raw(zoomIdentity);
  #surface: Selection<HTMLElement, unknown, null, undefined> | undefined;
  readonly #zoom = zoom<HTMLElement, unknown>()
    .scaleExtent([1, CLOSEST])
    .touchable(false)
    .filter((event: MouseEvent) => event.type === 'wheel' || pans(event))
    .on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => (this.#transform = event.transform));

  readonly attach = (element: HTMLElement) => {
    this.#surface = select(element).call(this.#zoom);
    // At the ends of its range D3 leaves a pinch to the browser, which would zoom the page.
    element.addEventListener('wheel', (event) => event.preventDefault(), { passive: false });
    $effect(() => {
      const { width, height } = this.frame;
      this.#zoom.translateExtent([
        [0, 0],
        [width, height],
      ]);
    });
  };

  get zoomed(): boolean {
    return this.#transform.k > 1;
  }

  viewOf(image: Size): View {
    const { scale, x, y } = fit(image, this.frame, this.frame.width < NARROW ? 8 : MARGIN);
    const zoomed = this.#transform;
    return { scale: scale * zoomed.k, x: zoomed.applyX(x), y: zoomed.applyY(y) };
  }

  zoomBy(factor: number, around?: [number, number]): void {
    this.#surface?.call(this.#zoom.scaleBy, factor, around);
  }

  reset(): void {
    this.#surface?.call(this.#zoom.transform, zoomIdentity);
  }
}

export function pans(event: MouseEvent): boolean {
  return event.button === 1 || event.shiftKey;
}
