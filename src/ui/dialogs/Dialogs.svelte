<script lang="ts">
  import { removeFile } from "../../features/sources/source-files.ts";
  import { createWorkspace, renameWorkspace } from "../../features/workspaces/commands.ts";
  import type { SourceFile } from "../../model/recipe.ts";
  import { counted } from "../../model/wording.ts";
  import { findNode, isKind, type NodeId } from "../../model/workspace.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import NameDialog from "../base/parts/NameDialog.svelte";
  import { offerUndo } from "../base/undo.ts";
  import { takeBundle } from "../bring-in/files.ts";
  import ExportDialog from "../export/ExportDialog.svelte";
  import DeleteNodeDialog from "../notebook/DeleteNodeDialog.svelte";
  import { discardWorkspace } from "../workspaces/commands.ts";
  import { dialog } from "./request.svelte.ts";

  const { manager, open: live } = getLiveManager();
  const { request } = $derived(dialog);

  /** A stacked workbook goes with all its sheets. */
  function rowsFrom(source: NodeId, { sha256 }: SourceFile): number {
    const node = findNode(live.workspace, source);
    const files = isKind(node, "source") ? node.files.filter((file) => file.sha256 === sha256) : [];
    return files.reduce((sum, { rowCount }) => sum + rowCount, 0);
  }

  async function remove(source: NodeId, file: SourceFile): Promise<void> {
    messages.withdraw(`source/${source}`);
    await removeFile(live.session, source, file.sha256);
    offerUndo(live.session, `Removed ${file.name}.`);
  }
</script>

{#if request?.kind === "new-workspace"}
  <NameDialog title="New workspace" action="Create" name="" onsubmit={(name) => createWorkspace(manager, name)} />
{:else if request?.kind === "rename-workspace"}
  <NameDialog
    title="Rename workspace"
    action="Rename"
    name={live.workspace.name}
    onsubmit={(name) => renameWorkspace(manager, name)}
  />
{:else if request?.kind === "delete-workspace"}
  <Dialog
    title="Delete {live.workspace.name}?"
    description="For 30 days you can restore it from Storage, in the workspace menu. After that its files, cells and run history are erased from this browser."
    action="Delete workspace"
    danger
    onsubmit={() => discardWorkspace(manager)}
    onclose={dialog.close}
  />
{:else if request?.kind === "export"}
  <ExportDialog session={live.session} />
{:else if request?.kind === "large-bundle"}
  <Dialog
    title="Open a very large bundle?"
    description="{request.cause} That can hold up this tab for minutes. Go on only if you know where it came from."
    action="Open"
    onsubmit={() => void takeBundle(manager, request.file, true)}
    onclose={dialog.close}
  />
{:else if request?.kind === "delete-node"}
  <DeleteNodeDialog {live} id={request.node} />
{:else if request?.kind === "remove-file"}
  <Dialog
    title="Remove {request.file.name}?"
    description="The source loses its {counted(
      rowsFrom(request.source, request.file),
      'row',
    )}, and the cells that read it go stale."
    action="Remove file"
    danger
    onsubmit={() => remove(request.source, request.file)}
    onclose={dialog.close}
  />
{/if}
