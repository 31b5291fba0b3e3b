<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import { readOriginal } from "../../core/reading-job.ts";
  import { savedName, type SourceFile } from "../../model/recipe.ts";
  import type { Source } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Panel from "../base/parts/Panel.svelte";
  import { downloadFile } from "../export/download.ts";
  import FileRow from "../sources/FileRow.svelte";

  const { source }: { source: Source } = $props();
  const { snapshot } = getLiveSession();

  function save(file: SourceFile): void {
    void attempt(async () => downloadFile(new File([await readOriginal(snapshot, file)], savedName(file))), "save");
  }
</script>

<Panel title="Files">
  {#each source.files as file (file)}
    <div class="version">
      <div class="facts"><FileRow {source} {file} hasHash /></div>
      <Button variant="quiet" icon={Download} aria-label="Download {file.name}" onclick={() => save(file)}>
        Download
      </Button>
    </div>
  {/each}
</Panel>

<style>
  .version {
    display: flex;
    align-items: center;
    padding: 2px 6px 2px 0;
  }

  .facts {
    flex: 1;
    min-width: 0;
    padding-top: var(--space-2);
  }
</style>
