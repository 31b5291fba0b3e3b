<script lang="ts">
  import { holdsCommandKey, isDialogOpen } from "../base/keys.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import { canRunStale, run } from "../base/run.ts";
  import { OVERLAY_VIEWS } from "./overlay-views.ts";

  const live = getLiveSession();

  function shortcutOf({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    if (key.toLowerCase() === "k" && !shiftKey) {
      if (overlays.shown("palette")) return () => overlays.close("palette");
      return isDialogOpen() ? undefined : () => overlays.open("palette");
    }
    if (key === "Enter" && shiftKey && !isDialogOpen()) return () => canRunStale(live) && run(live.session);
    return undefined;
  }

  /** Takes a shortcut before an editor or a grid can. */
  function onkeydowncapture(event: KeyboardEvent): void {
    if (!holdsCommandKey(event)) return;
    // Fetched as the first key goes down, so that what is typed next lands in the palette and not in an editor.
    OVERLAY_VIEWS.palette.load().catch(() => undefined);
    const shortcut = shortcutOf(event);
    if (!shortcut) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) shortcut();
  }
</script>

<svelte:window {onkeydowncapture} />
