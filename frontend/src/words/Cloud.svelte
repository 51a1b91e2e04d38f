<!-- @component A label's top words, sized by contribution. One Tab stop; arrows go by rank. -->
<script lang="ts">
  import Icon from '../ui/Icon.svelte';
  import { rove } from '../ui/rove';
  import { tip } from '../ui/tooltip.svelte';
  import { placeWords, sizeWords } from './cloud';
  import { type CloudWord, isHint, wordTip } from './wording';

  interface Props {
    words: CloudWord[];
    selected?: string;
    onselect: (word?: string) => void;
  }

  const { words, selected, onselect }: Props = $props();
  const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  const SIGN = 0.8;

  let width = $state(0);
  let font = $state<string>();
  void document.fonts.ready.then(() => (font = getComputedStyle(document.body).fontFamily));
  const pen = document.createElement('canvas').getContext('2d');

  const byWord = $derived(new Map(words.map((one) => [one.word, one])));
  const cloud = $derived(
    font && width > 40 ? placeWords(sizeWords(words, width, measure), width) : undefined,
  );
  const stop = $derived(selected && byWord.has(selected) ? selected : cloud?.words[0]?.word);

  function measure(word: string, size: number) {
    if (pen) pen.font = `500 ${size}px ${font}`;
    return (pen?.measureText(word).width ?? 0) + (byWord.get(word)?.suspect ? SIGN * size : 0) + 1;
  }
</script>

<div
  role="group"
  aria-label="Words that give the label"
  bind:clientWidth={width}
  style:height="{cloud?.height ?? 64}px"
  {@attach rove('button', STEPS)}
>
  {#each cloud?.words ?? [] as { word, size, x, y, width, height } (word)}
    {const one = $derived(byWord.get(word) as CloudWord)}
    <button
      class={{ suspect: one.suspect, hint: isHint(one), added: one.added }}
      aria-label={one.suspect ? `${word}, seldom detected` : word}
      aria-pressed={word === selected}
      tabindex={word === stop ? 0 : -1}
      style:translate="{x}px {y}px"
      style:width="{width}px"
      style:height="{height}px"
      style:font-size="{size}px"
      onclick={() => onselect(word === selected ? undefined : word)}
      {@attach tip(() => wordTip(one))}
    >
      {#if one.suspect}<Icon name="unequal" size={Math.floor(SIGN * size)} />{/if}
      <span class="clipped" dir="auto">{word}</span>
    </button>
  {/each}
</div>
<p class="quiet">
  <span>Size: contribution</span>
  {#if words.some(isHint)}<span>Grey: only a hint</span>{/if}
  {#if words.some((one) => one.added)}<span class="added">Added</span>{/if}
  {#if words.some((one) => one.suspect)}
    <span class="suspect"><Icon name="unequal" size={11} />Seldom detected</span>
  {/if}
</p>

<style>
  div {
    position: relative;
    margin: 4px -8px 0;
  }
  button,
  p,
  .suspect {
    display: flex;
    align-items: center;
    justify-content: center;
  }
  button {
    position: absolute;
    inset: 0 auto auto 0;
    padding: 0 4px;
    border-radius: 4px;
    font-weight: 500;
    line-height: 1.3;
    outline-offset: -1px;
    transition: translate 250ms;
  }
  button:hover {
    background: var(--wash);
  }
  .hint {
    font-weight: 400;
    color: var(--quiet);
  }
  .added {
    color: var(--accent);
  }
  .suspect {
    color: var(--mismatch);
  }
  button[aria-pressed='true'] {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1px var(--accent);
  }
  p {
    flex-wrap: wrap;
    gap: 0 8px;
    font-size: 11px;
    line-height: 16px;
  }
</style>
