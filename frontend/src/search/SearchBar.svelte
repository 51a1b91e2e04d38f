<!-- @component The search field and its filters, in a 44 px flex row above the Overview's middle. -->
<script lang="ts">
  import type { ViewProps } from '../shell/view';

  const { project, address }: ViewProps = $props();
</script>

<div data-project={project.name} data-screen={address.place.screen}></div>
