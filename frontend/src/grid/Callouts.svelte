<!-- @component The worst images, each beside its cell, with a line to it. -->
<script lang="ts">
  import { sizeOf, type Size } from '../editor/geometry';
  import { carryImage } from '../images/drag';
  import Thumbnail from '../images/Thumbnail.svelte';
  import { tip, type Tip } from '../ui/tooltip.svelte';
  import { placeCallouts, snug } from './callouts';
  import { boxOf, type Scene } from './frame';
  import type { Grid } from './grid.svelte';
  import type { Member } from './level';
  import Swatch from './Swatch.svelte';
  import { STATE_WORDS } from './tips';

  interface Props {
    grid: Grid;
    scene: Scene;
    stage: Size;
    describe: (member: Member) => Tip;
  }

  const { grid, scene, stage, describe }: Props = $props();
  const callouts = $derived(placeCallouts(scene, stage));
  const shown = $derived(
    callouts.flatMap((callout) => {
      const card = grid.gallery.cards.get(callout.member.id);
      return card ? { ...callout, card, box: snug(callout, card) } : [];
    }),
  );

  $effect(() => {
    const ids = callouts.map(({ member }) => member.id);
    grid.gallery.want('callouts', ids);
    return () => grid.gallery.want('callouts', []);
  });
</script>

<svg aria-hidden="true">
  {#each shown as { member, line: [from, to] } (member.id)}
    {const cell = $derived(boxOf(scene.frame, member.cell))}
    {const side = $derived(scene.frame.side - 1.5)}
    {const d = $derived(
      `M${from.x} ${from.y}L${to.x} ${to.y}M${cell[0]} ${cell[1]}h${side}v${side}h${-side}z`,
    )}
    <path {d} class="halo" />
    <path {d} />
  {/each}
</svg>
<ol aria-label="Worst mismatches">
  {#each shown as { member, box, card } (member.id)}
    {const size = $derived(sizeOf(box))}
    <li style:translate="{box[0]}px {box[1]}px">
      <button
        style:width="{size.width}px"
        style:height="{size.height}px"
        tabindex="-1"
        aria-label="{card.name}: {STATE_WORDS[member.state].words}"
        aria-current={member === grid.open}
        onclick={() => grid.show(member)}
        onpointerdown={(event) => event.button === 0 && carryImage(event, card)}
        {@attach tip(() => describe(member))}
      >
        <Thumbnail {card} labels={scene.level.data.label_ids ?? undefined} alt="" />
        <i><Swatch state={member.state} /></i>
      </button>
    </li>
  {/each}
</ol>

<style>
  svg,
  li,
  i {
    position: absolute;
    top: 0;
    left: 0;
  }
  svg {
    width: 100%;
    height: 100%;
    fill: none;
    stroke: var(--text);
    stroke-width: 1.5;
    pointer-events: none;
  }
  .halo {
    stroke: var(--panel);
    stroke-width: 3.5;
  }
  li,
  path {
    animation: appear 160ms backwards;
  }
  button {
    position: relative;
    display: block;
    overflow: hidden;
    border-radius: 3px;
    background: var(--stage);
    box-shadow:
      0 0 0 1.5px var(--text),
      0 0 0 3.5px var(--panel);
  }
  button[aria-current='true'] {
    box-shadow:
      0 0 0 3px var(--accent),
      0 0 0 5px var(--panel);
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
