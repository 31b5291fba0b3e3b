<script lang="ts">
  import { getLiveManager } from "../base/live.svelte.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import { takeBundle } from "./files.ts";

  const { file, cause, onclose }: OverlayProps<"large-bundle"> = $props();
  const { manager } = getLiveManager();
</script>

<Dialog
  title="Open a very large bundle?"
  description="{cause} That can hold up this tab for minutes. Go on only if you know where it came from."
  action="Open"
  onsubmit={() => void takeBundle(manager, file, true)}
  {onclose}
/>
