<script lang="ts">
  import FileSpreadsheet from "@lucide/svelte/icons/file-spreadsheet";
  import FileUp from "@lucide/svelte/icons/file-up";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Lock from "@lucide/svelte/icons/lock";
  import Sparkles from "@lucide/svelte/icons/sparkles";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { attempt, messages } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { pickBundle } from "../bring-in/files.ts";
  import { hasFolders, pickFolder } from "../folder/pick.ts";

  const { onpick }: { onpick(): void } = $props();
  const live = getLiveManager();
  let opening = $state(false);

  async function showSample(): Promise<void> {
    const { manager } = live;
    opening = true;
    await attempt(() =>
      messages.during("Opening the sample", async () => {
        const { openSample } = await import("../../features/sample/sample.ts");
        await openSample(manager);
      }),
    );
    opening = false;
  }
</script>

<div class="empty">
  <div class="target">
    <span class="mark"><FileSpreadsheet size={24} strokeWidth={1.6} /></span>
    <h3>Drop a spreadsheet to begin</h3>
    <p>Excel, csv or another table, anywhere on this page. Or paste a copied range.</p>
    <div class="actions">
      <Button variant="primary" icon={FileUp} disabled={live.open.readOnly} onclick={onpick}>Choose files</Button>
      <Button icon={Sparkles} disabled={opening} onclick={showSample}>Open the sample</Button>
      <Button icon={FolderOpen} onclick={() => pickBundle(live.manager)}>Open a bundle</Button>
      {#if hasFolders()}
        <Button icon={FolderOpen} onclick={() => pickFolder(live.manager, "openFrom")}>Open a folder</Button>
      {/if}
    </div>
  </div>
  <ol>
    <li><strong>Add files</strong>Each becomes a table, with its dates and money exact.</li>
    <li><strong>Work things out</strong>Pick steps or write SQL. Each cell builds on the last.</li>
    <li><strong>Ask any figure</strong>See which rows it is made of, and why it moved.</li>
  </ol>
  <p class="private fine-print text-faint"><Lock size={12} />Your files stay in this browser. Nothing is uploaded.</p>
</div>

<style>
  .empty {
    display: grid;
    align-content: center;
    gap: var(--space-5);
    max-width: 660px;
    min-height: 92%;
    margin: auto;
    padding: var(--space-5);
    color: var(--text-muted);
  }

  .target {
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    padding: 44px var(--space-4);
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--surface);
    color: var(--text);
    text-align: center;
  }

  .target p {
    color: var(--text-muted);
  }

  .mark {
    display: grid;
    margin-bottom: var(--space-3);
    padding: var(--space-3);
    border-radius: var(--radius-large);
    background: var(--accent-soft);
    color: var(--accent);
  }

  h3 {
    font-size: var(--text-xl);
    letter-spacing: -0.015em;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: var(--space-2);
    margin-top: var(--space-4);
  }

  ol {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    gap: var(--space-4);
    padding: 0 var(--space-1);
    font-size: var(--text-sm);
    list-style: none;
  }

  strong {
    display: block;
    margin-bottom: 2px;
    color: var(--text);
  }

  strong::before {
    content: counter(list-item);
    margin-right: 6px;
    color: var(--accent);
  }

  .private {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
  }
</style>
