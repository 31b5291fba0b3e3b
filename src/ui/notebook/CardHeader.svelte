<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import FileUp from "@lucide/svelte/icons/file-up";
  import Play from "@lucide/svelte/icons/play";
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { isTableNode, tableOf } from "../../model/kinds.ts";
  import { readsFiles } from "../../model/origins.ts";
  import { counted } from "../../model/wording.ts";
  import type { Node } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import IconButton from "../base/parts/IconButton.svelte";
  import NodeName from "../base/parts/NodeName.svelte";
  import StateBadge from "../base/parts/StateBadge.svelte";
  import { KIND_LOOKS } from "../base/parts/kinds.ts";
  import { shownState, showsState } from "../base/parts/states.ts";
  import { duration } from "../base/parts/wording.ts";
  import { run } from "../base/run.ts";
  import CheckBadge from "../checks/CheckBadge.svelte";
  import ReceivedBadge from "../received/ReceivedBadge.svelte";
  import ReportBadge from "../report/ReportBadge.svelte";
  import { pickNewFile } from "../sources/pick-files.ts";
  import CardMenu from "./CardMenu.svelte";
  import Grip from "./Grip.svelte";
  import { collapse, forceRunCell, RUN_KEYS } from "./commands.ts";
  import { requests } from "./requests.svelte.ts";

  const { node, collapsed, active, ondrag }: { node: Node; collapsed: boolean; active: boolean; ondrag(): void } =
    $props();
  const live = getLiveSession();

  function setRenaming(on: boolean): void {
    if (on || requests.renaming === node.id) requests.renaming = on ? node.id : undefined;
  }

  const look = $derived(KIND_LOOKS[node.kind]);
  const state = $derived(shownState(node.id, statusOf(live.analysis, node.id), live.task));
  const table = $derived(tableOf(node, live.analysis.outcomes));
  const result = $derived(live.analysis.outcomes[node.id]?.result);
  const figures = $derived(
    table
      ? [counted(table.rowCount, "row"), result ? duration(result.durationMs) : counted(table.columns.length, "column")]
      : [],
  );
</script>

<header>
  <Grip card={node} {ondrag} />
  {#if !look.folds}
    <span class="mark"><look.icon size={14} /></span>
  {:else}
    <Button
      variant="quiet"
      class="fold"
      icon={collapsed ? ChevronRight : ChevronDown}
      aria-label="{collapsed ? 'Expand' : 'Collapse'} {node.name}"
      title={collapsed ? "Expand" : "Collapse"}
      disabled={live.readOnly}
      onclick={() => collapse(live.session, [node.id], !collapsed)}
    />
  {/if}
  <NodeName {node} bind:renaming={() => requests.renaming === node.id, setRenaming} />
  {#if node.kind !== "cell"}<span class="kind">{look.word}</span>{/if}
  {#if node.kind === "report"}
    <ReportBadge report={node} {state} />
  {:else if showsState(node.kind, state)}<StateBadge {state} />{/if}
  {#if collapsed && isTableNode(node)}<CheckBadge {node} />{/if}
  {#if table?.received}<ReceivedBadge mark={table.received} />{/if}
  <p class="truncate">{figures.join(" · ")}</p>
  {#if active && !live.readOnly}
    {#if node.kind === "cell"}
      <IconButton
        icon={Play}
        label="Run {node.name}"
        tip="Run this cell ({RUN_KEYS})"
        onclick={() => forceRunCell(live.session, node.id)}
      />
    {:else if node.kind === "report"}
      <IconButton
        icon={Play}
        label="Run {node.name}"
        tip="Run what this report needs"
        onclick={() => run(live.session, { target: node.id })}
      />
    {:else if readsFiles(node)}
      <Button
        variant="quiet"
        icon={FileUp}
        class="worded"
        aria-label="Replace file of {node.name}"
        onclick={() => pickNewFile(live.session, node.id, "replace")}
      >
        Replace
      </Button>
      <Button
        variant="quiet"
        icon={FilePlus}
        class="worded"
        aria-label="Append file to {node.name}"
        onclick={() => pickNewFile(live.session, node.id, "append")}
      >
        Append
      </Button>
      <IconButton
        icon={SlidersHorizontal}
        label="Import settings of {node.name}"
        tip="Import settings…"
        onclick={() => overlays.open("import", { source: node.id })}
      />
    {/if}
  {/if}
  {#if active}<CardMenu {node} />{/if}
</header>

<style>
  header {
    display: flex;
    align-items: center;
    gap: 2px;
    height: 38px;
    padding: 0 6px;
    container-type: inline-size;
  }

  header :global(.button) {
    font-size: var(--text-sm);
  }

  .mark,
  header :global(.button.fold) {
    display: grid;
    flex: none;
    place-content: center;
    width: 24px;
    outline-offset: -2px;
    color: var(--text-muted);
  }

  .kind {
    padding: 2px var(--space-2);
    border-radius: 10px;
    background: var(--surface-hover);
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 550;
  }

  p {
    /* It takes only the room that is left, so that it never costs the name a letter. */
    flex: 1 0 0;
    padding-right: 6px;
    color: var(--text-faint);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  @container (width < 600px) {
    header :global(.button.worded) {
      padding: 0 6px;
    }

    header :global(.worded svg) {
      display: none;
    }
  }

  @container (width < 440px) {
    .kind {
      display: none;
    }
  }
</style>
