<script lang="ts">
  import { compareDefinitions } from "../../features/compare/changes/definition.ts";
  import type { NodeThen } from "../../features/compare/changes/node.ts";
  import { KINDS } from "../../model/kinds.ts";
  import type { Node } from "../../model/workspace.ts";
  import Panel from "../base/parts/Panel.svelte";
  import SqlDiff from "./SqlDiff.svelte";

  const { kind, earlier, later }: { kind: Node["kind"]; earlier: NodeThen; later: NodeThen } = $props();

  const TITLES = { cell: "SQL", source: "Recipe", parameter: "Value", report: "Text" };
  const NOTES = { same: "Not changed", cosmetic: "Only comments, layout or names changed", edited: "Changed" };

  const { before, after, verdict } = $derived(
    compareDefinitions(
      { before: earlier.node, after: later.node },
      { before: earlier.workspace, after: later.workspace },
    ),
  );
  const title = $derived(TITLES[kind]);
</script>

<Panel {title} note={earlier.node && later.node ? NOTES[verdict] : undefined}>
  {#if verdict !== "same"}
    <SqlDiff {before} {after} label="Changes to the {kind === 'cell' ? title : title.toLowerCase()}" />
  {:else if KINDS[kind].readAs === "variable"}
    <p class="compare-line">{after}</p>
  {:else}
    <details>
      <summary class="compare-line">Show it</summary>
      <SqlDiff {before} {after} label="Unchanged {kind === 'cell' ? title : title.toLowerCase()}" />
    </details>
  {/if}
</Panel>

<style>
  summary {
    outline-offset: -2px;
  }
</style>
