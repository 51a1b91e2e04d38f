<!-- @component The open row's images. It is an item of a flex column, and should fill it. -->
<script lang="ts">
  import type { ViewProps } from '../shell/view';

  const { project, address }: ViewProps = $props();
</script>

<div data-project={project.name} data-screen={address.place.screen}></div>
