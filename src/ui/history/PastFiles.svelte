<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import { openFile } from "../../core/reading-job.ts";
  import { savedName, type SourceFile } from "../../model/recipe.ts";
  import type { Source } from "../../model/workspace.ts";
  import { download } from "../export/download.ts";
  import Panel from "../pages/details/Panel.svelte";
  import Button from "../parts/Button.svelte";
  import { getLiveSession } from "../shell/live.svelte.ts";
  import { attempt } from "../shell/messages.svelte.ts";
  import FileRow from "../sources/FileRow.svelte";

  const { source }: { source: Source } = $props();
  const { snapshot } = getLiveSession();

  function save(file: SourceFile): void {
    void attempt(async () => download(new File([await openFile(snapshot, file)], savedName(file))), "save");
  }
</script>

<Panel title="Files">
  {#each source.files as file (file)}
    <div class="version">
      <div class="facts"><FileRow {source} {file} /></div>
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
