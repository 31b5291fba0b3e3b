<script lang="ts">
  import GripVertical from "@lucide/svelte/icons/grip-vertical";
  import type { Card } from "../../model/cards.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { moveCard } from "./commands.ts";

  const { card, ondrag }: { card: Card; ondrag(): void } = $props();
  const live = getLiveSession();

  function ondragstart(event: DragEvent & { currentTarget: HTMLElement }): void {
    if (!event.dataTransfer) return;
    // A type of its own, which no editor would paste.
    event.dataTransfer.setData("application/x-whence-node", card.id);
    event.dataTransfer.effectAllowed = "move";
    event.dataTransfer.setDragImage(event.currentTarget.closest("header, [role=note]") ?? event.currentTarget, 18, 19);
    ondrag();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    void moveCard(live.session, card, event.key === "ArrowUp" ? -1 : 1);
  }
</script>

<!-- Firefox starts no drag from a real button. -->
<div
  role="button"
  tabindex="0"
  draggable="true"
  inert={live.readOnly}
  aria-label="Move {card.kind === 'note' ? 'the note' : card.name}"
  title="Drag, or press the up and down arrows"
  {ondragstart}
  {onkeydown}
>
  <GripVertical size={14} />
</div>

<style>
  div {
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: var(--control-height);
    border-radius: var(--radius);
    color: var(--line);
    cursor: grab;
  }

  div:hover {
    background: var(--surface-hover);
    color: var(--text);
  }
</style>
