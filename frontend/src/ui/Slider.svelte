<!-- @component A share up to 1, with its label before it and its percentage after. -->
<script lang="ts">
  import { percent } from './words';

  interface Props {
    label: string;
    /** What a screen reader calls it, if not the label. */
    name?: string;
    title?: string;
    min: number;
    step: number;
    value: number;
    onchange: (value: number) => void;
  }

  const { label, name, title, min, step, value, onchange }: Props = $props();
</script>

<label {title}>
  {label}
  <input
    type="range"
    aria-label={name}
    {min}
    max="1"
    {step}
    {value}
    oninput={(event) => onchange(event.currentTarget.valueAsNumber)}
  />
  <span class="figure">{percent(value)}</span>
</label>

<style>
  label {
    display: flex;
    align-items: center;
    gap: 6px;
    white-space: nowrap;
  }
  input {
    width: clamp(96px, 9cqw, 160px);
    height: 20px;
    appearance: none;
    background: linear-gradient(var(--edge) 0 0) center / 100% 3px no-repeat;
    cursor: pointer;
  }
  input::-webkit-slider-thumb {
    width: 12px;
    height: 12px;
    border-radius: 50%;
    appearance: none;
    background: var(--accent);
  }
  span {
    width: 32px;
    text-align: right;
    color: var(--text);
  }
</style>
