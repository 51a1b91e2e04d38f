<!-- @component The boxes of one label that are most like a flagged one. -->
<script lang="ts">
  import type { Flag } from '../api/client';
  import { labelColour } from '../labels/colour';
  import LabelName from '../labels/LabelName.svelte';
  import Crop from '../search/Crop.svelte';
  import { tip } from '../ui/tooltip.svelte';

  const { examples, name }: { examples: Flag['examples'][number]; name: string } = $props();
  const colour = $derived(labelColour(examples.label_id));
</script>

<figure>
  <figcaption>
    <span class="quiet">Nearest</span>
    <LabelName id={examples.label_id} {name} />
  </figcaption>
  <div class="crops">
    {#each examples.crops as crop (`${crop.image_id} ${crop.box}`)}
      {const source = $derived(crop.drawn ? 'A person’s box' : 'A confident detection')}
      <div {@attach tip(() => ({ title: name, note: `${source} in ${crop.image_name}` }))}>
        <Crop
          picture={crop}
          alt="{name} in {crop.image_name}"
          line={{ stroke: crop.drawn ? 'solid' : 'dashed', colour }}
        />
      </div>
    {:else}
      <p class="quiet">No other image has one.</p>
    {/each}
  </div>
</figure>

<style>
  figure {
    display: grid;
    gap: 2px;
  }
  figcaption {
    display: flex;
    gap: 6px;
    min-width: 0;
    font-size: var(--small);
  }
  .crops {
    display: flex;
    gap: 4px;
  }
  .crops div {
    width: var(--example);
    height: var(--example);
    border-radius: 4px;
    background: var(--wash);
  }
</style>
