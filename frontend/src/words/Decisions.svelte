<!-- @component The decisions in force on a label's words, each with its undo. -->
<script lang="ts">
  import { me } from '../account/me.svelte';
  import type { Project } from '../shell/project.svelte';
  import Button from '../ui/Button.svelte';
  import { tip } from '../ui/tooltip.svelte';
  import { counted } from '../ui/words';
  import { save } from './saving';
  import { type Decision, described } from './wording';

  const { project, decisions }: { project: Project; decisions: Decision[] } = $props();
  let failure = $state<string>();

  async function undo({ id }: Decision) {
    failure = (await save(project, { key: `undo-${id}`, kind: 'undo', undoes: id }))?.message;
  }

  function title(decision: Decision) {
    const labels = decision.label_ids.length;
    return described(decision) + (labels > 1 ? ` for ${counted(labels, 'label')}` : '');
  }
</script>

{#if decisions.length}
  <ul aria-label="Decisions on words">
    {#each decisions as decision (decision.id)}
      <li>
        <span
          class="clipped"
          {@attach tip(() => ({
            title: title(decision),
            figures: [
              ['By', decision.author],
              ['At', new Date(decision.created_at).toLocaleString()],
            ],
          }))}
        >
          {title(decision)}
        </span>
        <small class="quiet">{decision.learned ? 'learned' : 'not yet learned'}</small>
        {#if me.may('reviewer')}
          <Button
            look="bare"
            icon="undo"
            title="Undo"
            aria-label="Undo: {title(decision)}"
            onclick={() => undo(decision)}
          />
        {/if}
      </li>
    {/each}
  </ul>
{/if}
{#if failure}<p role="alert">Not undone. {failure}</p>{/if}

<style>
  li {
    display: flex;
    align-items: center;
    gap: 4px;
    margin-right: -8px;
  }
  span {
    flex: 1;
  }
  li,
  small,
  p {
    font-size: var(--small);
  }
  p {
    color: var(--warning);
  }
</style>
