<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import type { Desk } from "../features/workspaces/desk.ts";
  import ArrivalHost from "./bring-in/ArrivalHost.svelte";
  import DialogHost from "./dialogs/DialogHost.svelte";
  import ImportHost from "./import/ImportHost.svelte";
  import Banners from "./shell/Banners.svelte";
  import Messages from "./shell/Messages.svelte";
  import Workbench from "./shell/Workbench.svelte";
  import { LiveDesk, setLiveDesk } from "./shell/live.svelte.ts";
  import { tendMessages } from "./shell/message-life.ts";
  import { route } from "./shell/route.svelte.ts";
  import TopBar from "./topbar/TopBar.svelte";
  import "./theme/base.css";

  const { desk }: { desk: Desk } = $props();
  const live = setLiveDesk(new LiveDesk(untrack(() => desk)));
  route.follow(live);
  onDestroy(() => live.stop());
  onDestroy(tendMessages(live.desk));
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
