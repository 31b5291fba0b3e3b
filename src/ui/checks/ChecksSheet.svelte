<script lang="ts">
  import type { TableNode } from "../../model/kinds.ts";
  import SideSheet from "../base/parts/SideSheet.svelte";
  import ChecksPanel from "./ChecksPanel.svelte";

  const { node, onclose }: { node: TableNode; onclose(): void } = $props();
</script>

<!-- Not a dialog, since a trace of an offending row opens over it. -->
<SideSheet title="Checks of {node.name}" beneath {onclose}><ChecksPanel {node} /></SideSheet>
