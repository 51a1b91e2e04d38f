import type { Address } from './address.svelte';
import type { Project } from './project.svelte';

/** All that a view is given. Views talk to each other only through the address. */
export interface ViewProps {
  project: Project;
  address: Address;
}
