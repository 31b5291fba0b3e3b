<script lang="ts">
  import { pastedRange } from "../../features/sources/pasted-range.ts";
  import { isDialogOpen } from "../base/keys.ts";
  import type { Incoming } from "../sources/intake.ts";

  const { onpaste }: { onpaste(files: Incoming[]): void } = $props();

  const TAKES_ITS_OWN = "input, textarea, select, [contenteditable], .cm-editor";

  function take(event: ClipboardEvent): void {
    const { target, clipboardData } = event;
    if (!clipboardData || event.defaultPrevented || isDialogOpen()) return;
    if (target instanceof Element && target.closest(TAKES_ITS_OWN)) return;
    const range = pastedRange(clipboardData.getData("text/plain"), clipboardData.getData("text/html"));
    if (!range) return;
    event.preventDefault();
    onpaste([{ file: range }]);
  }
</script>

<svelte:document onpaste={take} />
