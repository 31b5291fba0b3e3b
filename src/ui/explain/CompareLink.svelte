<script lang="ts">
  import { hashOf } from "../base/address.ts";
  import { overlays } from "../base/overlays.svelte.ts";

  const { name, before }: { name: string; before?: string } = $props();
</script>

<a href={hashOf({ page: "compare", name, before })} onclick={() => overlays.close("inquiry")}>Compare all of {name}</a>

<style>
  a {
    color: var(--accent);
    font-weight: 500;
    overflow-wrap: anywhere;
  }
</style>
