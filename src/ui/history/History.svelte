<script lang="ts">
  import { route } from "../base/route.svelte.ts";
  import RunPage from "./RunPage.svelte";
  import Timeline from "./Timeline.svelte";

  const address = $derived(route.address.page === "history" ? route.address : undefined);
</script>

<!-- Each run gets a page of its own, whose parts never see another run. -->
{#each address?.run === undefined ? [] : [address.run] as id (id)}
  <RunPage {id} name={address?.name} />
{:else}
  <Timeline />
{/each}
