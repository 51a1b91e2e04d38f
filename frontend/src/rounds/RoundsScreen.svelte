<!-- @component The Rounds screen, with its own main element. It is an item of a flex column. -->
<script lang="ts">
  import type { ViewProps } from '../shell/view';

  const { project, address }: ViewProps = $props();
</script>

<div data-project={project.name} data-screen={address.place.screen}></div>
