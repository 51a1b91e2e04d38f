import { api, type ApiError, attempt } from '../api/client';
import type { components } from '../api/schema';

export type Role = components['schemas']['Role'];
export type Account = components['schemas']['Me'];

/** Each may do all that the ones before it may. */
export const ROLES: readonly Role[] = ['viewer', 'annotator', 'reviewer', 'owner'];

/** Who is signed in. It is loaded before any screen of a project is shown. */
class Me {
  account: Account | undefined = $state.raw();
  /** The name of the open project. */
  project = $state('');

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

  async load(): Promise<ApiError | undefined> {
    const { data, error } = await attempt(api.GET('/api/me'));
    if (data) this.account = data;
    return error;
  }
}

export const me = new Me();
