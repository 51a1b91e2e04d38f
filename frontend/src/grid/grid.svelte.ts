import { untrack } from 'svelte';
import { api, attempt } from '../api/client';
import { Read } from '../api/read.svelte';
import type { Point } from '../editor/geometry';
import type { Address } from '../shell/address.svelte';
import type { Project } from '../shell/project.svelte';
import { Gallery } from './gallery.svelte';
import {
  anchorOf,
  faceOf,
  holds,
  Level,
  type Member,
  type Region,
  spanning,
  type Spot,
} from './level';
import { formatTrail, parseTrail } from './trail';

/** The open row's grid, and what can be done with it. Make it while a component starts. */
export class Grid {
  readonly read;
  readonly gallery: Gallery;
  showsCallouts = $state(true);

  constructor(
    readonly project: Project,
    readonly address: Address,
  ) {
    const subject = () => {
      const { row = '', label, node } = address.place;
      return { path: { project: project.name, row }, query: { label, node } };
    };
    this.read = new Read(
      project,
      () => ({ ...subject(), zoom: formatTrail({ steps: this.trail.steps }) }),
      ({ path, query, zoom }) =>
        api.GET('/api/projects/{project}/grids/{row}', {
          params: { path, query: { ...query, zoom } },
        }),
    );
    this.gallery = new Gallery(async (image) => {
      const { path, query } = subject();
      const params = { path, query: { ...query, image } };
      const cards = api.GET('/api/projects/{project}/grids/{row}/cards', { params });
      const { data, error } = await attempt(cards);
      return error?.final ? [] : data;
    });
    $effect(() => {
      if (this.read.data) this.gallery.expire();
    });
  }

  readonly trail = $derived.by(() => parseTrail(this.address.place.zoom));
  readonly level = $derived.by(() => this.read.data && new Level(this.read.data));
  /** Whether the level in view is the address's, and not the one before while that loads. */
  readonly arrived = $derived(
    this.level?.data.zoom === (formatTrail({ steps: this.trail.steps }) ?? ''),
  );
  readonly selection = $derived(this.arrived ? this.trail.selection : undefined);
  /** The image in the information panel, if this level has it. */
  readonly open = $derived.by(() => this.level?.members.get(this.address.place.image ?? -1));

  readonly #touring = $derived(
    JSON.stringify([this.level?.data.key, this.level?.data.label_ids, this.selection]),
  );
  /** The order of stepping. Decisions leave it alone, so that nobody loses their place. */
  readonly tour = $derived.by(() => {
    void this.#touring;
    return untrack(() => this.level?.ranked(this.selection).map(({ id }) => id) ?? []);
  });
  readonly position = $derived(this.open ? this.tour.indexOf(this.open.id) : -1);

  /** Where zooming in leads: the selection, else the surroundings of the open or worst image. */
  readonly target = $derived.by(() => {
    const { level } = this;
    const middle = this.open ?? level?.members.get(this.tour[0] ?? -1);
    const region = this.selection ?? (middle && level?.around(middle.cell));
    return region && this.arrived && level?.opens(region) ? region : undefined;
  });

  show(image: Pick<Member, 'id'> | undefined): void {
    if (image && image.id !== this.address.place.image)
      this.address.amend({ image: image.id, box: undefined });
  }

  step(by: 1 | -1): void {
    const id = this.position < 0 ? this.tour[0] : this.tour[this.position + by];
    if (id !== undefined) this.show({ id });
  }

  /** Open the next cell in a direction, across any empty ones. The selection can stretch to it. */
  move(by: Point, stretch: boolean): void {
    const { level, open, selection } = this;
    if (!level || !open) return this.step(1);
    let spot: Spot = open.cell;
    do spot = { column: spot.column + by.x, row: spot.row + by.y };
    while (holds(level.whole, spot) && !level.at(spot));
    const cell = level.at(spot);
    if (!cell) return;
    this.show(faceOf(cell));
    if (stretch) this.select(spanning([anchorOf(selection, open.cell), cell]));
  }

  /** A region without images selects nothing. */
  select(region: Region | undefined): void {
    const selection = region && this.level?.ranked(region).length ? region : undefined;
    if (this.arrived) this.address.amend({ zoom: formatTrail({ ...this.trail, selection }) });
  }

  zoomIn(region = this.target): void {
    if (region && this.arrived && this.level?.opens(region))
      this.address.go({ zoom: formatTrail({ steps: [...this.trail.steps, region] }) });
  }

  /** Into the selection if the spot lies in it, else into the spot's surroundings. */
  zoomAt(spot: Spot): void {
    const { selection } = this;
    this.zoomIn(selection && holds(selection, spot) ? selection : this.level?.around(spot));
  }

  /** To a depth, where 0 is the whole row. */
  zoomOut(depth = this.trail.steps.length - 1): void {
    if (depth >= 0)
      this.address.go({ zoom: formatTrail({ steps: this.trail.steps.slice(0, depth) }) });
  }
}
