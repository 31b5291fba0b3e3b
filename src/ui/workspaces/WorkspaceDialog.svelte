<script lang="ts">
  import { createWorkspace, renameWorkspace } from "../../features/workspaces/commands.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import NameDialog from "../base/parts/NameDialog.svelte";
  import { discardWorkspace } from "./commands.ts";

  const { action, onclose }: OverlayProps<"workspace"> = $props();
  const { manager, open: live } = getLiveManager();
</script>

{#if action === "new"}
  <NameDialog
    title="New workspace"
    action="Create"
    name=""
    onsubmit={(name) => createWorkspace(manager, name)}
    {onclose}
  />
{:else if action === "rename"}
  <NameDialog
    title="Rename workspace"
    action="Rename"
    name={live.workspace.name}
    onsubmit={(name) => renameWorkspace(manager, name)}
    {onclose}
  />
{:else}
  <Dialog
    title="Delete {live.workspace.name}?"
    description="For 30 days you can restore it from Storage, in the workspace menu. After that its files, cells and run history are erased from this browser."
    action="Delete workspace"
    danger
    onsubmit={() => discardWorkspace(manager)}
    {onclose}
  />
{/if}
