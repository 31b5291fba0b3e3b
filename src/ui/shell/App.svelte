<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import type { WorkspaceManager } from "../../features/workspaces/manager.ts";
  import { LiveManager, setLiveManager } from "../base/live.svelte.ts";
  import { setOverlayViews } from "../base/overlays.svelte.ts";
  import Overlays from "../base/parts/Overlays.svelte";
  import { route } from "../base/route.svelte.ts";
  import TopBar from "../topbar/TopBar.svelte";
  import Banners from "./Banners.svelte";
  import Messages from "./Messages.svelte";
  import Workbench from "./Workbench.svelte";
  import { tendMessages } from "./message-life.ts";
  import { OVERLAY_VIEWS } from "./overlay-views.ts";
  import "../base/theme/base.css";

  const { manager }: { manager: WorkspaceManager } = $props();
  const live = setLiveManager(new LiveManager(untrack(() => manager)));
  setOverlayViews(OVERLAY_VIEWS);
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
<Overlays scope="app" live={live.open} />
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
