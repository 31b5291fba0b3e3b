<script lang="ts">
  import { getLiveManager, getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import WideDialog from "../base/parts/WideDialog.svelte";
  import { pickProject } from "../bring-in/files.ts";
  import DestinationRow from "./DestinationRow.svelte";
  import { DESTINATIONS } from "./destinations.ts";

  const { onclose }: { onclose(): void } = $props();
  const live = getLiveSession();
  const { manager } = getLiveManager();

  async function openProject(): Promise<void> {
    const picking = pickProject(manager);
    onclose();
    await picking;
  }
</script>

<WideDialog
  title="Other tools"
  description="Each is saved as a file on this computer. Nothing is sent, and the workspace stays as it is."
  width={640}
  interactOutsideBehavior="ignore"
  {onclose}
>
  {#each DESTINATIONS as destination (destination.name)}<DestinationRow {destination} {live} />{/each}
  <footer class="flex-row">
    <Button onclick={openProject}>Open a dbt project…</Button>
    <span class="truncate fine-print">
      {live.task && live.task.kind !== "export" ? `Waiting for: ${live.task.label}` : ""}
    </span>
    <Button onclick={onclose}>Close</Button>
  </footer>
</WideDialog>

<style>
  footer {
    justify-content: space-between;
  }
</style>
