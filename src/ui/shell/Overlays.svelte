<script lang="ts">
  import { onDestroy, type Component } from "svelte";
  import { holdsCommandKey, isDialogOpen } from "../base/keys.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlay } from "../base/overlay.svelte.ts";
  import Lazy from "../base/parts/Lazy.svelte";
  import { canRunStale, run } from "../base/run.ts";

  const live = getLiveSession();
  const loadPalette = (): Promise<{ default: Component }> => import("../palette/Palette.svelte");
  onDestroy(overlay.close);

  function shortcutOf({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    if (key.toLowerCase() === "k" && !shiftKey) {
      if (overlay.shown?.kind === "palette") return overlay.close;
      return isDialogOpen() ? undefined : () => (overlay.shown = { kind: "palette" });
    }
    if (key === "Enter" && shiftKey && !isDialogOpen()) return () => canRunStale(live) && run(live.session);
    return undefined;
  }

  /** Takes a shortcut before an editor or a grid can. */
  function onkeydowncapture(event: KeyboardEvent): void {
    if (!holdsCommandKey(event)) return;
    // Fetched as the first key goes down, so that what is typed next lands in the palette and not in an editor.
    loadPalette().catch(() => undefined);
    const shortcut = shortcutOf(event);
    if (!shortcut) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) shortcut();
  }
</script>

<svelte:window {onkeydowncapture} />

{#if overlay.shown?.kind === "palette"}
  <Lazy what="The palette" load={loadPalette} />
{:else if overlay.shown}
  <Lazy what="The preview" load={() => import("../notebook/RunPreview.svelte")} />
{/if}
