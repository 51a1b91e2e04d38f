<!-- @component What one line of the tree holds. -->
<script lang="ts">
  import { me } from '../../account/me.svelte';
  import type { TreeLine } from '../../api/client';
  import { labelColour } from '../../labels/colour';
  import Icon, { type IconName } from '../../ui/Icon.svelte';
  import NameField from '../../ui/NameField.svelte';
  import { count } from '../../ui/words';
  import Gauges from './Gauges.svelte';
  import { isGroup } from './layout';

  interface Props {
    line: TreeLine;
    indent: number;
    captioned: boolean;
    renaming: boolean;
    act: (action: 'toggle' | 'rename' | 'move') => void;
    onrenamed: (name?: string) => void;
  }

  const { line, indent, captioned, renaming, act, onrenamed }: Props = $props();
  let guides: HTMLElement;
</script>

{#snippet button(action: Parameters<typeof act>[0], icon: IconName, verb: string)}
  <button
    class={[action, line.kind]}
    tabindex="-1"
    aria-label="{verb} {line.name}"
    onclick={(event) => {
      event.stopPropagation();
      act(action);
    }}
  >
    <Icon name={icon} size={12} />
  </button>
{/snippet}

<span
  bind:this={guides}
  class="guides"
  style:width="{line.depth * indent}px"
  style:background-size="{indent}px"
></span>
{#if line.label_id !== null}
  <i style:background={labelColour(line.label_id)}></i>
{:else if line.kind === 'stack'}
  {@render button('toggle', 'stack', 'Show')}
{:else}
  {@render button('toggle', 'right', line.kind === 'expanded' ? 'Collapse' : 'Expand')}
{/if}
{#if renaming}
  <NameField name={line.name} ondone={onrenamed} after={() => guides.parentElement} />
{:else}
  <span class={['name clipped', line.kind, { untrained: line.untrained }]}>{line.name}</span>
  <span class="end">
    {#if me.may('reviewer')}
      <span class="actions">
        {#if isGroup(line)}{@render button('rename', 'pencil', 'Rename')}{/if}
        {#if line.kind !== 'stack'}{@render button('move', 'move', 'Move')}{/if}
      </span>
    {/if}
    {#if captioned}<small class="mismatches quiet figure">{count(line.mismatches)}</small>{/if}
  </span>
  {#if captioned}<Gauges precision={line.precision} recall={line.recall} />{/if}
{/if}

<style>
  .guides {
    flex: none;
    align-self: stretch;
    margin-right: -4px;
    background-image: linear-gradient(90deg, transparent 7px, var(--line) 0 8px, transparent 0);
  }
  :global([aria-selected='true']) > .guides {
    visibility: hidden;
  }
  i {
    flex: none;
    width: 10px;
    height: 10px;
    margin: 3px;
    border-radius: 3px;
    box-shadow: inset 0 0 0 1px #0000001f;
  }
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 16px;
    height: 20px;
    border-radius: 4px;
    color: var(--quiet);
  }
  button:hover {
    color: var(--accent);
  }
  .toggle.expanded {
    rotate: 90deg;
  }
  .name.expanded,
  .name.collapsed {
    font-weight: 550;
  }
  .name.stack,
  .untrained {
    color: var(--quiet);
  }
  small {
    flex: none;
    font-size: 11px;
  }
  .end {
    display: flex;
    flex: none;
    align-items: center;
    margin: 0 2px 0 auto;
  }
  .actions {
    display: none;
    gap: 4px;
    margin-right: 4px;
  }
  :global([role='treeitem']:is(:hover, :focus-visible)) .actions {
    display: flex;
  }
</style>
