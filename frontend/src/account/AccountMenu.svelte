<!-- @component Who is signed in, and what they can do with their account. -->
<script lang="ts">
  import type { Component } from 'svelte';
  import { api, attempt } from '../api/client';
  import type { Point } from '../editor/geometry';
  import { below } from '../ui/anchor';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { rove } from '../ui/rove';
  import Confirm, { type Question } from './Confirm.svelte';
  import ImportSheet from './ImportSheet.svelte';
  import { me } from './me.svelte';
  import PasswordSheet from './PasswordSheet.svelte';
  import PeopleSheet from './PeopleSheet.svelte';
  import Refusal from './Refusal.svelte';
  import SessionEnded from './SessionEnded.svelte';
  import TokensSheet from './TokensSheet.svelte';

  type Sheet = Component<{ onclose: () => void }>;

  let at: Point | undefined = $state();
  let Open: Sheet | undefined = $state.raw();
  let question: Question | undefined = $state.raw();
  let refusal: string | undefined = $state();
  const standing = $derived(me.admin ? 'administrator' : me.role && `${me.role} in ${me.project}`);

  function show(sheet: Sheet) {
    [at, Open] = [undefined, sheet];
  }

  // A page load, so that the browser warns of unsaved decisions.
  async function leave(path: '/api/sign-out' | '/api/me/sign-out-everywhere') {
    const { error } = await attempt(api.POST(path));
    if (error) return error.message;
    if (location.search) location.assign('/');
    else location.reload();
  }

  function askEverywhere() {
    at = undefined;
    const way = me.account?.has_password
      ? ''
      : ' You have no password, so you will need a new link.';
    question = {
      title: 'Sign out everywhere?',
      consequence: `You are signed out in every browser, and your API tokens stop working.${way}`,
      action: 'Sign out everywhere',
      send: () => leave('/api/me/sign-out-everywhere'),
    };
  }
</script>

{#if me.ended}
  <SessionEnded />
{:else if me.account}
  <Button
    look="bare"
    icon="person"
    title="Signed in as {me.name}"
    aria-label="Your account"
    aria-haspopup="dialog"
    onclick={(event) => ([at, refusal] = [below(event.currentTarget), undefined])}
  />
{/if}

{#if at}
  <Dialog label="Your account" {at} onclose={() => (at = undefined)}>
    <div class="menu" {@attach rove('button', { ArrowUp: -1, ArrowDown: 1 })}>
      <p>
        <strong class="clipped" title={me.name}>{me.name}</strong>
        {#if standing}<span class="quiet clipped" title={standing}>{standing}</span>{/if}
      </p>
      <hr />
      <button onclick={() => show(PasswordSheet)}>
        {me.account?.has_password ? 'Change password' : 'Set a password'}
      </button>
      <button onclick={() => show(TokensSheet)}>API tokens</button>
      {#if me.admin}
        <hr />
        <button onclick={() => show(PeopleSheet)}>People</button>
        <button onclick={() => show(ImportSheet)}>Import from the server</button>
      {/if}
      <hr />
      <button onclick={async () => (refusal = await leave('/api/sign-out'))}>Sign out</button>
      <button onclick={askEverywhere}>Sign out everywhere</button>
      <Refusal reason={refusal} />
    </div>
  </Dialog>
{/if}
{#if Open}<Open onclose={() => (Open = undefined)} />{/if}
{#if question}<Confirm {question} onclose={() => (question = undefined)} />{/if}

<style>
  .menu {
    display: grid;
    grid-template-columns: 212px;
    padding: 4px;
  }
  p {
    display: grid;
    padding: 6px 8px 4px;
  }
  span {
    font-size: var(--small);
  }
  hr {
    margin: 4px -4px;
    border: 0;
    border-top: 1px solid var(--line);
  }
  button {
    height: 28px;
    padding: 0 8px;
    border-radius: 4px;
    outline-offset: -2px;
  }
  button:hover {
    background: var(--wash);
  }
</style>
