<script lang="ts">
  import type { WorkspaceManager } from "../features/workspaces/manager.ts";
  import App from "../ui/shell/App.svelte";
  import UpdateNotice from "../ui/update/UpdateNotice.svelte";
  import type { Updater } from "./update/updater.ts";

  const { manager, updater, oncrash }: { manager: WorkspaceManager; updater: Updater; oncrash(error: unknown): void } =
    $props();
</script>

<svelte:boundary onerror={oncrash}>
  <App {manager} />
  <UpdateNotice update={updater.state} onaccept={() => updater.accept()} onpostpone={() => updater.postpone()} />
</svelte:boundary>
