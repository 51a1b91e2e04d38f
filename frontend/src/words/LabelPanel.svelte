<!-- @component The selected label's words, at the top of the information panel. -->
<script lang="ts">
  import type { ViewProps } from '../shell/view';

  const { project, address }: ViewProps = $props();
</script>

<div data-project={project.name} data-screen={address.place.screen}></div>
