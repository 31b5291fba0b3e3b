<script lang="ts">
  import { isWaiting, type Source } from "../../model/workspace.ts";
  import SourceFiles from "../sources/SourceFiles.svelte";
  import SourceNotices from "../sources/SourceNotices.svelte";
  import WaitingForFile from "../sources/WaitingForFile.svelte";
  import NodeRows from "./NodeRows.svelte";

  const { source, active }: { source: Source; active: boolean } = $props();
</script>

<SourceFiles {source} />
<SourceNotices {source} />
{#if isWaiting(source)}<WaitingForFile {source} />{:else}<NodeRows node={source} table={source.table} {active} />{/if}
