<!-- @component Lets an administrator add somebody who has an account, without an invitation. -->
<script lang="ts">
  import { api, attempt } from '../api/client';
  import type { Point } from '../editor/geometry';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Picker from '../ui/Picker.svelte';
  import Refusal from './Refusal.svelte';

  interface Props {
    members: { id: number }[];
    /** Resolves to the reason if it did not work. */
    add: (name: string) => Promise<string | undefined>;
  }

  const { members, add }: Props = $props();
  let asking: { at: Point; options: { name: string }[] } | undefined = $state.raw();
  let refusal: string | undefined = $state();

  async function ask(at: Point) {
    const { data = [], error } = await attempt(api.GET('/api/admin/people'));
    const options = data.filter((one) => !one.disabled && !members.some(({ id }) => id === one.id));
    if (options.length) [asking, refusal] = [{ at, options }, undefined];
    else refusal = error?.message ?? 'Everybody who has an account is a member. Invite others.';
  }

  async function onpick({ name }: { name: string }) {
    asking = undefined;
    refusal = await add(name);
  }
</script>

<div>
  <Button aria-haspopup="dialog" onclick={(event) => ask(below(event.currentTarget))}>
    Add an existing account
  </Button>
</div>
<Refusal reason={refusal} />
{#if asking}
  <Picker label="Add as a viewer" {...asking} {onpick} onclose={() => (asking = undefined)} />
{/if}
