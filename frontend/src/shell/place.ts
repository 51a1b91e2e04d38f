/** The selection that all views share, and its form in the URL. */

export interface Place {
  project?: string;
  /** Only images with this label are listed. */
  label?: number;
  image?: number;
  /** A box's key. Without one, the first box that waits for a decision is selected. */
  box?: string;
  /** Detections below it are hidden. */
  confidence?: number;
}

export function parsePlace(search: string): Place {
  const query = new URLSearchParams(search);
  const number = (name: string, form: RegExp) => {
    const text = query.get(name) ?? '';
    return form.test(text) ? Number(text) : undefined;
  };
  return {
    project: query.get('project') || undefined,
    label: number('label', /^\d{1,9}$/),
    image: number('image', /^\d{1,9}$/),
    box: query.get('box') || undefined,
    confidence: number('confidence', /^(0(\.\d+)?|1)$/),
  };
}

export function formatPlace(place: Place): string {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
