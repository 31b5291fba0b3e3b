<script lang="ts">
  import Redo from "@lucide/svelte/icons/redo-2";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { isDialogOpen, KEYS } from "../base/keys.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import IconButton from "../base/parts/IconButton.svelte";
  import { step, type UndoDirection } from "../base/undo.ts";

  const BUTTONS = [
    { direction: "undo", verb: "Undo", icon: Undo, keys: KEYS.undo },
    { direction: "redo", verb: "Redo", icon: Redo, keys: KEYS.redo },
  ] as const;
  const HAS_ITS_OWN = "input, textarea, [contenteditable], .cm-editor";

  const live = getLiveManager();
  const next = $derived(live.open.readOnly ? {} : { undo: live.open.nextUndo, redo: live.open.nextRedo });

  function directionOf({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent): UndoDirection | undefined {
    if (!(ctrlKey || metaKey) || altKey) return undefined;
    if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
    return key.toLowerCase() === "y" && !shiftKey ? "redo" : undefined;
  }

  function onkeydown(event: KeyboardEvent): void {
    const direction = directionOf(event);
    if (!direction || event.defaultPrevented || isDialogOpen()) return;
    if (event.target instanceof Element && event.target.closest(HAS_ITS_OWN)) return;
    event.preventDefault();
    step(live.open.session, direction);
  }
</script>

<svelte:window {onkeydown} />

<div>
  {#each BUTTONS as { direction, verb, icon, keys } (direction)}
    <!-- Not `disabled`, which would take the keyboard's place away at the last step. -->
    <IconButton
      {icon}
      label={next[direction] ? `${verb} ${next[direction]}` : `Nothing to ${direction}`}
      tip={next[direction] && `${verb} ${next[direction]} (${keys})`}
      aria-disabled={!next[direction]}
      onclick={() => step(live.open.session, direction)}
    />
  {/each}
</div>

<style>
  div {
    display: flex;
  }
</style>
