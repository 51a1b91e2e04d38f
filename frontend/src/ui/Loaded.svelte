<!-- @component Draws what a `Read` holds, or says that it is loading, being prepared or failed. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { ApiError } from '../api/client';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';

  interface Props {
    read: { data?: T; failure?: ApiError; preparing?: string; reload(): void };
    /** What is read, as in “Loading the grid…”. */
    what: string;
    children: Snippet<[T]>;
    /** Other ways out of a failure. */
    actions?: Snippet;
  }

  const { read, what, children, actions }: Props = $props();
</script>

{#if read.failure}
  <Notice title="Could not load {what}">
    <p>{read.failure.message}</p>
    {#if !read.failure.final}<Button onclick={() => read.reload()}>Try again</Button>{/if}
    {@render actions?.()}
  </Notice>
{:else if read.preparing}
  <Notice title="Preparing {what}…"><p>{read.preparing}</p></Notice>
{:else if read.data !== undefined}
  {@render children(read.data)}
{:else}
  <Notice title="Loading {what}…" busy />
{/if}
