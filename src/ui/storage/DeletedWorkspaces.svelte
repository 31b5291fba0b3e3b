<script lang="ts">
  import Button from "../base/parts/Button.svelte";
  import { dateAndTime, fileSize } from "../base/parts/wording.ts";
  import { totalBytes, type WorkspaceUsage } from "./usage.ts";

  interface Props {
    workspaces: WorkspaceUsage[];
    onrestore(workspace: WorkspaceUsage): void;
    onerase(workspace: WorkspaceUsage): void;
  }

  const { workspaces, onrestore, onerase }: Props = $props();
  /** The workspace whose erasing waits for a yes. */
  let asked = $state<string>();
</script>

<section aria-label="Deleted workspaces">
  <h3 class="fine-print">Deleted workspaces</h3>
  <ul>
    {#each workspaces as workspace (workspace.id)}
      <li class="flex-row" aria-label={workspace.name}>
        <div>
          <strong>{workspace.name}</strong>
          {#if asked === workspace.id}
            <p class="fine-print" role="alert">Erase its files, cells and run history now? This cannot be undone.</p>
          {:else}
            <p class="fine-print">
              {fileSize(totalBytes(workspace))}
              {#if workspace.deletedAt}· deleted {dateAndTime(workspace.deletedAt)}{/if}
              {#if workspace.erasedAt}· kept until {dateAndTime(workspace.erasedAt)}{/if}
            </p>
          {/if}
        </div>
        {#if asked === workspace.id}
          <Button variant="danger" onclick={() => onerase(workspace)}>Erase for good</Button>
        {:else}
          <Button onclick={() => onrestore(workspace)}>Restore</Button>
        {/if}
        <!-- One button that asks and backs out, so that a double click erases nothing. -->
        <Button variant="quiet" onclick={() => (asked = asked === workspace.id ? undefined : workspace.id)}>
          {asked === workspace.id ? "Cancel" : "Erase…"}
        </Button>
      </li>
    {/each}
  </ul>
</section>

<style>
  h3 {
    font-weight: 500;
  }

  ul {
    margin: var(--space-2) 0 0;
    list-style: none;
  }

  li {
    padding: var(--space-2) 0;
    border-top: 1px solid var(--border);
  }

  li:last-child {
    padding-bottom: 0;
  }

  div {
    flex: 1;
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 500;
  }

  p[role="alert"] {
    color: var(--failed);
  }
</style>
