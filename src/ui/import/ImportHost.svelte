<script lang="ts">
  import { getLiveManager } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import { importScreen } from "./request.svelte.ts";

  const live = getLiveManager();
  let Screen: typeof import("./ImportScreen.svelte").default | undefined = $state.raw();

  const request = $derived(importScreen.current);
  const source = $derived(live.open.workspace.nodes.find(({ id }) => id === request?.source));

  async function load(): Promise<void> {
    try {
      Screen = (await import("./ImportScreen.svelte")).default;
    } catch {
      importScreen.close();
      messages.fail("The import screen could not be loaded. Reload the page.");
    }
  }

  $effect(() => {
    if (!request) return;
    if (source?.kind !== "source") importScreen.close();
    else if (!Screen) void load();
  });
</script>

{#key live.open}
  {#key request}
    {#if Screen && request && source?.kind === "source"}
      <Screen live={live.open} {source} {request} onclose={() => importScreen.close()} />
    {/if}
  {/key}
{/key}
