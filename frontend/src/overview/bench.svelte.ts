import { api, type TreeLine } from '../api/client';
import { Read } from '../api/read.svelte';
import type { Address } from '../shell/address.svelte';
import { NO_SEARCH } from '../shell/place';
import type { Project } from '../shell/project.svelte';
import { type Hovered, lightUp } from './lighting';
import { formatLink, parseLink } from './links/address';
import { members } from './tips';

/** What the Overview shows, and what the person has opened, selected or is pointing at. */
export class Bench {
  readonly read;
  /** How many lines the tree has room for. Nothing is asked until it is known. */
  room = $state(0);
  hovered: Hovered | undefined = $state.raw();
  /** The groups and stacks that the person opened (true) or closed. */
  #opened: Record<string, boolean> = $state.raw({});

  constructor(
    readonly project: Project,
    readonly address: Address,
  ) {
    this.read = new Read(project, () => (this.room ? this.#wish() : undefined), this.ask);
  }

  readonly lines = $derived.by(() => this.read.data?.lines ?? []);
  readonly rows = $derived.by(() => this.read.data?.rows ?? []);
  readonly links = $derived.by(() => this.read.data?.links ?? []);
  readonly threshold = $derived.by(
    () => this.address.place.threshold ?? this.read.data?.threshold ?? 1,
  );
  readonly selected = $derived.by(() => {
    const { label, node } = this.address.place;
    return this.lines.find((line) =>
      label === undefined ? line.key === node : line.label_id === label,
    );
  });
  /** The line of the link whose images are listed. */
  readonly linked = $derived.by(() => {
    const nodes = parseLink(this.address.place.link)?.nodes.join();
    return this.lines.find((line) => line.nodes.join() === nodes);
  });
  /** What the pointer lights up, and what the selection does. */
  readonly lit = $derived(this.hovered && lightUp(this.hovered, this.lines, this.links));
  readonly held = $derived(
    this.selected && lightUp({ line: this.selected.key }, this.lines, this.links),
  );

  get ask() {
    const path = { project: this.project.name };
    return (query: { lines: number }) =>
      api.GET('/api/projects/{project}/workbench', { params: { path, query } });
  }

  line(key: string): TreeLine | undefined {
    return this.lines.find((line) => line.key === key);
  }

  /** Away from the tree, "3 more" says nothing, so a stack goes by its members. */
  nameOf(key: string): string {
    const line = this.line(key);
    return line?.kind === 'stack' ? members(line.stacked, 3) : (line?.name ?? '');
  }

  /** Select a label or a group, or with no line nothing. */
  select(line?: Pick<TreeLine, 'key' | 'label_id'>): void {
    const label = line?.label_id ?? undefined;
    const node = label === undefined ? line?.key : undefined;
    if (node) this.#opened = { ...this.#opened, [node]: true };
    this.address.go({ label, node, word: undefined, link: undefined });
  }

  toggle({ key, kind }: TreeLine): void {
    const closing = kind === 'expanded';
    const { selected } = this;
    // The server keeps a selected label in view, so closing its group selects the group.
    if (closing && selected && lightUp({ line: key }, this.lines, []).lines.has(selected.key))
      this.address.go({ label: undefined, word: undefined, node: key });
    this.#opened = { ...this.#opened, [key]: !closing };
  }

  setImportance(importance?: 'correctness'): void {
    this.#opened = {};
    this.address.go({ importance });
  }

  openRow(row?: string): void {
    this.address.go({ ...NO_SEARCH, row, zoom: undefined, link: undefined });
  }

  openLink({ line, row }: { line: string; row: string }): void {
    const link = formatLink({ nodes: this.line(line)?.nodes ?? [line], row });
    this.address.go({ ...NO_SEARCH, link, row: undefined, zoom: undefined });
  }

  /** Show a new name before the server has it. */
  showName(key: string, name: string, among: 'lines' | 'rows'): void {
    const { data } = this.read;
    if (!data || !name) return;
    const named = data[among].map((one) => (one.key === key ? { ...one, name } : one));
    this.read.data = { ...data, [among]: named };
  }

  #wish() {
    const { node: focus, label, importance } = this.address.place;
    const keys = Object.keys(this.#opened);
    const expanded = keys.filter((key) => this.#opened[key]);
    const collapsed = keys.filter((key) => !this.#opened[key]);
    return { lines: this.room, focus, label, importance, expanded, collapsed };
  }
}
