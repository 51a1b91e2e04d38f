import { type Answer, api, attempt, type Label } from '../api/client';
import { fetchSummary, type Project } from '../shell/project.svelte';

const LABELS = '/api/projects/{project}/labels';
const LABEL = '/api/projects/{project}/labels/{label_id}';
const MERGE = '/api/projects/{project}/labels/{label_id}/merge';

/** Changes to a project's labels. One that is refused resolves to nothing. */
export class LabelChanges {
  /** Why the last change was refused. */
  refusal: string | undefined = $state();
  /** What the last change did. */
  status = $state('');

  constructor(private readonly project: Project) {}

  add(names: string[]): Promise<Label[] | undefined> {
    const params = { path: { project: this.project.name } };
    return this.#make(`Added ${names.join(', ')}`, api.POST(LABELS, { params, body: { names } }));
  }

  rename(label: Label, name: string): Promise<Label | undefined> {
    const request = api.PATCH(LABEL, { params: this.#about(label), body: { name } });
    return this.#make(`Renamed ${label.name} to ${name}`, request);
  }

  remove(label: Label): Promise<Label | undefined> {
    return this.#make(`Removed ${label.name}`, api.DELETE(LABEL, { params: this.#about(label) }));
  }

  preview(label: Label, into: Label) {
    return api.GET(MERGE, { params: { ...this.#about(label), query: { into_id: into.id } } });
  }

  merge(label: Label, into: Label, synonyms: boolean): Promise<Label | undefined> {
    const body = { into_id: into.id, synonyms };
    const request = api.POST(MERGE, { params: this.#about(label), body });
    return this.#make(`Merged ${label.name} into ${into.name}`, request);
  }

  unmerge(label: Label): Promise<Label | undefined> {
    const request = api.DELETE(MERGE, { params: this.#about(label) });
    return this.#make(`${label.name} is its own label again`, request);
  }

  #about({ id }: Label) {
    return { path: { project: this.project.name, label_id: id } };
  }

  async #make<T>(status: string, request: Promise<Answer<T>>) {
    const { data, error } = await attempt(request);
    this.refusal = error?.message;
    this.status = error ? '' : status;
    if (error) return;
    const { project } = this;
    const before = project.summary;
    const fetched = (await fetchSummary(project.name)).data;
    // An event that came meanwhile may be the newer. If it is not, the next one will be.
    if (fetched && project.summary === before) project.summary = fetched;
    return data;
  }
}

/** Add one label, outside the Labels dialog. A refusal shows among the project's alerts. */
export async function createLabel(project: Project, name: string): Promise<number | undefined> {
  const changes = new LabelChanges(project);
  const added = await changes.add([name]);
  project.refusal = changes.refusal;
  return added?.[0]?.id;
}
