<script lang="ts">
  import { Dialog } from "bits-ui";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import DestinationRow from "./DestinationRow.svelte";
  import { DESTINATIONS } from "./destinations.ts";
  import "../base/parts/dialog.css";

  const { onclose }: { onclose(): void } = $props();
  const live = getLiveSession();
</script>

<Dialog.Root open onOpenChange={onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="dialog-scrim" />
    <Dialog.Content class="dialog handover-dialog" preventScroll={false} interactOutsideBehavior="ignore">
      <Dialog.Title class="dialog-title">Move to another tool</Dialog.Title>
      <Dialog.Description class="dialog-description">
        Each is saved as a file on this computer. Nothing is sent, and the workspace stays as it is.
      </Dialog.Description>
      {#each DESTINATIONS as destination (destination.name)}<DestinationRow {destination} {live} />{/each}
      <footer>
        <span class="truncate">
          {live.task && live.task.kind !== "export" ? `Waiting for: ${live.task.label}` : ""}
        </span>
        <Button onclick={onclose}>Close</Button>
      </footer>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.dialog.handover-dialog) {
    top: 10vh;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-3);
    width: min(640px, 100vw - var(--space-6));
    max-height: 80vh;
  }

  footer {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-2);
  }

  span {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
