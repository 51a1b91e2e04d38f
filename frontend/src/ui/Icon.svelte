<script lang="ts" module>
  const PATHS = {
    check: 'M3.5 8.5l3 3 6-7',
    cross: 'M4 4l8 8M12 4l-8 8',
    down: 'M4.5 6.5L8 10l3.5-3.5',
    left: 'M10 3.5L5.5 8l4.5 4.5',
    right: 'M6 3.5L10.5 8 6 12.5',
    undo: 'M5.5 3L2.5 6l3 3M2.5 6h7.5a3.5 3.5 0 010 7H7',
    redo: 'M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3',
    add: 'M6.5 12.5h-4v-10h10v4M11.5 9v5M9 11.5h5',
    fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
    zoomIn: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3M5 7h4M7 5v4',
    zoomOut: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3M5 7h4',
    tag: 'M2.5 2.5H8l5.5 5.5L8 13.5 2.5 8zM5.5 5.5h.01',
    filter: 'M2.5 4.5h11M4.5 8h7M6.5 11.5h3',
    search: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3',
    sun: 'M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
    moon: 'M13.5 9.5A5.7 5.7 0 016.5 2.5a5.7 5.7 0 107 7z',
    keys: 'M1.5 4h13v8.5h-13zM4.5 6.8h.01M8 6.8h.01M11.5 6.8h.01M5.5 9.8h5',
    warning: 'M8 2.5l6 11H2zM8 7v2.5M8 11.5h.01',
    caption: 'M2.5 3h11v8H8l-3 2.5V11H2.5zM5.5 7h5',
    box: 'M2.5 5V2.5H5M11 2.5h2.5V5M13.5 11v2.5H11M5 13.5H2.5V11M7.5 2.5h1M7.5 13.5h1M2.5 7.5v1M13.5 7.5v1',
    absent: 'M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM4.2 11.8l7.6-7.6',
    grid: 'M2.5 2.5h4.2v4.2H2.5zM9.3 2.5h4.2v4.2H9.3zM2.5 9.3h4.2v4.2H2.5zM9.3 9.3h4.2v4.2H9.3z',
    merge: 'M2.5 3.5H4L8 8h5.5M2.5 12.5H4L8 8M11 5.5L13.5 8 11 10.5',
    people:
      'M6 3a2.2 2.2 0 100 4.4A2.2 2.2 0 006 3zM1.8 13a4.2 3.7 0 018.4 0M10.6 3.2a2.2 2.2 0 010 4M12 9.8a3.7 3.7 0 012.2 3.2',
    pencil: 'M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.5 4L12 6.5',
    person: 'M8 2.5a2.6 2.6 0 100 5.2 2.6 2.6 0 000-5.2zM3 13.5c.4-2.3 2.3-3.5 5-3.5s4.6 1.2 5 3.5',
    pin: 'M5 2.5h6M6 2.5v4L3.5 10h9L10 6.5v-4M8 10v4',
    move: 'M3.5 2.5V8a2 2 0 002 2h8M10.5 7l3 3-3 3',
    stack: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
    grow: 'M9.5 2.5h4v4M13.5 2.5L9.5 6.5M6.5 13.5h-4v-4M2.5 13.5l4-4',
    shrink: 'M13.5 6.5h-4v-4M9.5 6.5l4-4M2.5 9.5h4v4M6.5 9.5l-4 4',
    snap: 'M3 2.5V8a5 5 0 0010 0V2.5H9.8V8a1.8 1.8 0 01-3.6 0V2.5zM3 5.3h3.2M9.8 5.3H13',
    spread:
      'M4 6.3a1.7 1.7 0 100 3.4 1.7 1.7 0 000-3.4zM5.6 7.2L11 4M5.6 8.8L11 12M11 2.5h2.5V5H11zM11 11h2.5v2.5H11z',
    unequal: 'M3 6h10M3 10h10M10.5 2.5l-5 11',
  };
  export type IconName = keyof typeof PATHS;
</script>

<script lang="ts">
  const { name, size = 16 }: { name: IconName; size?: number } = $props();
</script>

<svg viewBox="0 0 16 16" width={size} height={size} aria-hidden="true">
  <path d={PATHS[name]} />
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>
