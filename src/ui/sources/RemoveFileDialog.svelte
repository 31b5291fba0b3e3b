<script lang="ts">
  import { removeFile } from "../../features/sources/reread.ts";
  import { filesOf } from "../../model/kinds.ts";
  import { counted } from "../../model/wording.ts";
  import { findNode } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import { offerUndo } from "../base/undo.ts";

  const { source, file, onclose }: OverlayProps<"remove-file"> = $props();
  const live = getLiveSession();
  const node = $derived(findNode(live.workspace, source));
  /** A stacked workbook goes with all its sheets. */
  const sheets = $derived(filesOf(node).filter(({ sha256 }) => sha256 === file.sha256));
  const rowCount = $derived(sheets.reduce((sum, sheet) => sum + sheet.rowCount, 0));

  async function remove(): Promise<void> {
    const { name, sha256 } = file;
    messages.withdraw(`source/${source}`);
    await removeFile(live.session, source, sha256);
    offerUndo(live.session, `Removed ${name}.`);
  }
</script>

<Dialog
  title="Remove {file.name}?"
  description="The source loses its {counted(rowCount, 'row')}, and the cells that read it go stale."
  action="Remove file"
  danger
  onsubmit={remove}
  {onclose}
/>
