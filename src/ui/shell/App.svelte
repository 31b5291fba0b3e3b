<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import type { WorkspaceManager } from "../../features/workspaces/manager.ts";
  import { LiveManager, setLiveManager } from "../base/live.svelte.ts";
  import { route } from "../base/route.svelte.ts";
  import ArrivalHost from "../bring-in/ArrivalHost.svelte";
  import DialogHost from "../dialogs/DialogHost.svelte";
  import ImportHost from "../import/ImportHost.svelte";
  import TopBar from "../topbar/TopBar.svelte";
  import Banners from "./Banners.svelte";
  import Messages from "./Messages.svelte";
  import Workbench from "./Workbench.svelte";
  import { tendMessages } from "./message-life.ts";
  import "../base/theme/base.css";

  const { manager }: { manager: WorkspaceManager } = $props();
  const live = setLiveManager(new LiveManager(untrack(() => manager)));
  route.follow(live);
  onDestroy(() => live.stop());
  onDestroy(tendMessages(live.manager));
</script>

<svelte:head><title>{live.open.workspace.name} · Whence</title></svelte:head>

<div class="app">
  <TopBar />
  <main>
    <Banners />
    {#key live.open}
      <Workbench live={live.open} />
    {/key}
  </main>
</div>
<ImportHost />
<DialogHost />
<ArrivalHost />
<Messages />

<style>
  .app,
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 0;
  }
</style>
