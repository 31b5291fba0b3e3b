<script lang="ts">
  import { getLiveManager } from "../base/live.svelte.ts";
  import { dialog } from "./request.svelte.ts";

  const live = getLiveManager();

  // A question about one workspace must never be answered for another.
  $effect.pre(() => {
    if (live.open) dialog.close();
  });
</script>

{#if dialog.request?.kind === "storage"}
  {#await import("../storage/StoragePage.svelte") then { default: StoragePage }}
    <StoragePage />
  {/await}
{:else if dialog.request?.kind === "save-workbook"}
  {#await import("../export/SaveWorkbookDialog.svelte") then { default: SaveWorkbookDialog }}
    <SaveWorkbookDialog live={live.open} onclose={dialog.close} />
  {/await}
{:else if dialog.request?.kind === "handover"}
  {#await import("../handover/HandoverDialog.svelte") then { default: HandoverDialog }}
    <HandoverDialog live={live.open} onclose={dialog.close} />
  {/await}
{:else if dialog.request}
  {#await import("./Dialogs.svelte") then { default: Dialogs }}
    <Dialogs />
  {/await}
{/if}
