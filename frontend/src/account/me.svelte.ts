import { api, type ApiError, attempt } from '../api/client';
import type { components } from '../api/schema';

export type Role = components['schemas']['Role'];
export type Account = components['schemas']['Me'];

/** Each may do all that the ones before it may. */
export const ROLES: readonly Role[] = ['viewer', 'annotator', 'reviewer', 'owner'];

export const ROLE_MEANS: Record<Role, string> = {
  viewer: 'sees everything, and changes nothing',
  annotator: 'decides on the boxes and labels of images',
  reviewer: 'annotates, settles disagreements, undoes anybody’s work and updates the detector',
  owner: 'annotates, reviews, and manages labels, settings, rounds, sessions and members',
};

/** Who is signed in. It is loaded before any screen of a project is shown. */
class Me {
  account: Account | undefined = $state.raw();
  /** The name of the open project. */
  project = $state('');
  /** The session has ended under an open page, which keeps its unsaved edits. */
  ended = $state(false);
  #loading: Promise<ApiError | undefined> | undefined;

  get id(): number | undefined {
    return this.account?.id;
  }

  get name(): string {
    return this.account?.name ?? '';
  }

  get admin(): boolean {
    return this.account?.admin ?? false;
  }

  /** In the open project. */
  get role(): Role | undefined {
    return this.account?.roles[this.project];
  }

  may(role: Role): boolean {
    return !!this.role && ROLES.indexOf(this.role) >= ROLES.indexOf(role);
  }

  load(): Promise<ApiError | undefined> {
    return (this.#loading ??= attempt(api.GET('/api/me')).then(({ data, error }) => {
      this.#loading = undefined;
      if (data) this.adopt(data);
      else if (error.status === 401) this.ended = !!this.account;
      return error;
    }));
  }

  adopt(account: Account): void {
    const back = this.ended;
    this.account = account;
    this.ended = false;
    // Whatever waits to be saved listens for this.
    if (back) dispatchEvent(new Event('online'));
  }

  /** Notice from the server's answers when the session ends or returns, or the role changes. */
  follow(): void {
    api.use({
      // Tabs share a cookie. With this, another person's sign-in cannot save this tab's edits.
      onRequest: ({ request }) => {
        if (this.account) request.headers.set('Capsight-User', String(this.account.id));
      },
      onResponse: ({ response, schemaPath }) => {
        const news = this.ended ? response.ok : [401, 403].includes(response.status);
        if (news && this.account && schemaPath !== '/api/me') void this.load();
      },
    });
  }
}

export const me = new Me();
