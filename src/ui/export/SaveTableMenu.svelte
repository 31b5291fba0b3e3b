<script lang="ts">
  import Database from "@lucide/svelte/icons/database";
  import Download from "@lucide/svelte/icons/download";
  import FileSpreadsheet from "@lucide/svelte/icons/file-spreadsheet";
  import FileText from "@lucide/svelte/icons/file-text";
  import type { Viewable } from "../../core/viewable.ts";
  import { saveTable, type TableFormat } from "../../features/tables/save/save.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { deliver } from "./download.ts";

  const { viewable }: { viewable: Viewable } = $props();
  const live = getLiveSession();

  function save(format: TableFormat): void {
    void deliver(() => saveTable(live.snapshot, viewable, format));
  }
</script>

<Menu>
  {#snippet trigger(props)}
    <Button variant="quiet" icon={Download} aria-label="Save {viewable.name}" title="Save as a file" {...props} />
  {/snippet}
  <MenuItem icon={FileSpreadsheet} label="Save all rows as xlsx" onselect={() => save("xlsx")} />
  <MenuItem icon={FileText} label="Save all rows as csv" onselect={() => save("csv")} />
  <MenuItem icon={Database} label="Save all rows as Parquet" onselect={() => save("parquet")} />
</Menu>
