<script lang="ts">
  import type { Desk } from "../features/workspaces/desk.ts";
  import App from "../ui/shell/App.svelte";
  import UpdateNotice from "../ui/update/UpdateNotice.svelte";
  import type { Updater } from "./update/updater.ts";

  const { desk, updater, oncrash }: { desk: Desk; updater: Updater; oncrash(error: unknown): void } = $props();
</script>

<svelte:boundary onerror={oncrash}>
  <App {desk} />
  <UpdateNotice update={updater.state} onaccept={() => updater.accept()} onpostpone={() => updater.postpone()} />
</svelte:boundary>
