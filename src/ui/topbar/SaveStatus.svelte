<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import CircleDashed from "@lucide/svelte/icons/circle-dashed";
  import Lock from "@lucide/svelte/icons/lock";
  import Pencil from "@lucide/svelte/icons/pencil";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { unsavedDraft } from "../../core/session/state.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";

  const LOOKS = {
    saved: { words: "Saved", icon: Check },
    saving: { words: "Saving…", icon: CircleDashed },
    draft: { words: "Unsaved edit", icon: Pencil },
    failed: { words: "Not saved", icon: TriangleAlert },
    memory: { words: "Not saved: in memory only", icon: TriangleAlert },
    locked: { words: "Read-only", icon: Lock },
  };

  const live = getLiveManager();
  const { readOnly, elsewhere, save } = $derived(live.open);
  const shown = $derived.by(() => {
    if (save.state === "failed" || (readOnly && elsewhere === "gone")) return "failed";
    if (readOnly) return "locked";
    return save.state !== "memory" && unsavedDraft(live.open) ? "draft" : save.state;
  });
  const { words, icon: Icon } = $derived(LOOKS[shown]);
</script>

<!-- It changes with every keystroke, so it is not read out. A failure has its own alert. -->
<div role="status" aria-live="off" aria-label="Saving">
  <Button variant="quiet" title="Show storage" aria-haspopup="dialog" onclick={() => overlays.open("storage")}>
    <span class={["state", { warning: shown === "failed" || shown === "memory" }]}>
      <Icon size={13} /><span class={{ routine: shown === "saved" || shown === "saving" || shown === "draft" }}>
        {words}
      </span>
    </span>
  </Button>
</div>

<style>
  div,
  .state {
    display: flex;
    align-items: center;
  }

  div {
    margin-left: calc(-1 * var(--space-2));
  }

  .state {
    gap: var(--space-1);
    color: var(--text-faint);
    font-size: var(--text-sm);
    font-weight: 400;
  }

  .warning {
    color: var(--failed);
    font-weight: 600;
  }

  /* The icon alone, to leave room for a run's progress. */
  @media (width < 1160px) {
    .routine {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  }
</style>
