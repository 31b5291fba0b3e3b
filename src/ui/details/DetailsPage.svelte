<script lang="ts">
  import GitCompare from "@lucide/svelte/icons/git-compare";
  import History from "@lucide/svelte/icons/history";
  import NotebookText from "@lucide/svelte/icons/notebook-text";
  import StepForward from "@lucide/svelte/icons/step-forward";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { isDerived, isTableNode, tableOf } from "../../model/kinds.ts";
  import { isWaiting } from "../../model/origins.ts";
  import { parameterWords } from "../../model/parameter.ts";
  import { counted } from "../../model/wording.ts";
  import { isTyped, type Node, type Report } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import BackLink from "../base/parts/BackLink.svelte";
  import Button from "../base/parts/Button.svelte";
  import Panel from "../base/parts/Panel.svelte";
  import StateBadge from "../base/parts/StateBadge.svelte";
  import { focusHeading } from "../base/parts/focus.ts";
  import { shownState, showsState } from "../base/parts/states.ts";
  import { showComparison } from "../base/route.svelte.ts";
  import { previewRun } from "../base/run.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import ChecksPanel from "../checks/ChecksPanel.svelte";
  import GrainField from "../plan/GrainField.svelte";
  import Limitations from "../plan/Limitations.svelte";
  import ReceivedBadge from "../received/ReceivedBadge.svelte";
  import FileRow from "../sources/FileRow.svelte";
  import SourceNotices from "../sources/SourceNotices.svelte";
  import WaitingForFile from "../sources/WaitingForFile.svelte";
  import ColumnsPanel from "./ColumnsPanel.svelte";
  import DataPanel from "./DataPanel.svelte";
  import Derivation from "./Derivation.svelte";
  import DescriptionPanel from "./DescriptionPanel.svelte";
  import LineagePanel from "./LineagePanel.svelte";
  import RunsPanel from "./RunsPanel.svelte";
  import SqlPanel from "./SqlPanel.svelte";

  const { node }: { node: Exclude<Node, Report> } = $props();
  const live = getLiveSession();
  const selection = getSelection();

  const id = $derived(node.id);
  const state = $derived(shownState(id, statusOf(live.analysis, id), live.task));
  const table = $derived(tableOf(node, live.analysis.outcomes));

  // The palette's commands are about the selected node.
  $effect(() => {
    selection.id = id;
  });
</script>

<section class="sheet" aria-label="Details of {node.name}">
  <div class="column">
    <header>
      <BackLink href={hashOf({ page: "transformations" })}>All transformations</BackLink>
      <div class="title flex-row wraps">
        <h2 tabindex="-1" {@attach focusHeading}>{node.name}</h2>
        {#if showsState(node.kind, state)}<StateBadge {state} />{/if}
        {#if table?.received}<ReceivedBadge mark={table.received} />{/if}
        <p>{node.kind}{table ? ` · ${counted(table.rowCount, "row")}` : ""}</p>
        {#if isTyped(node) && !live.readOnly}
          <Button icon={NotebookText} onclick={() => selection.edit(id)}>Edit in notebook</Button>
        {:else}
          <Button icon={NotebookText} onclick={() => selection.show(id)}>Show in notebook</Button>
        {/if}
        <Button icon={GitCompare} onclick={() => showComparison(id)}>Compare</Button>
        <Button icon={StepForward} disabled={live.readOnly} onclick={() => previewRun({ from: id })}>
          Run from here…
        </Button>
      </div>
      <Derivation {node} />
    </header>
    <LineagePanel {id} />
    <div class="halves">
      <div>
        {#if node.kind === "cell"}
          <SqlPanel cell={node} />
        {:else if isTyped(node)}
          <Panel title="Edits">
            <div class="edits">
              <Button icon={History} onclick={() => overlays.open("edit-log", { id })}>Log of edits</Button>
            </div>
          </Panel>
        {:else if node.kind === "source"}
          <Panel title="Files">
            <div class="files" data-source={id}>
              {#each node.files as file, place (`${place} ${file.sha256}`)}<FileRow
                  source={node}
                  {file}
                  hasHash
                />{/each}
              <SourceNotices source={node} />
              {#if isWaiting(node)}<WaitingForFile source={node} />{/if}
            </div>
          </Panel>
        {:else}
          <Panel title="Value" note={node.value.type}><code>{parameterWords(node.value)}</code></Panel>
        {/if}
        {#if isTableNode(node)}<DataPanel {id} /><ChecksPanel {node} />{/if}
      </div>
      <div>
        <DescriptionPanel {node} />
        {#if isTableNode(node)}
          <Panel title="Grain and limitations">
            <div class="grain"><GrainField {node} /></div>
            <Limitations {node} editable />
          </Panel>
        {/if}
        {#if isTableNode(node)}<ColumnsPanel {id} columns={table?.columns} />{/if}
        {#if isDerived(node)}<RunsPanel {id} />{/if}
      </div>
    </div>
  </div>
</section>

<style>
  .column,
  .halves,
  .halves > div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: var(--space-4);
  }

  .column {
    max-width: 1440px;
    margin: auto;
    padding: var(--space-3) var(--space-5) var(--space-6);
  }

  @media (width >= 860px) {
    .halves {
      grid-template-columns: minmax(0, 1fr) clamp(290px, 26%, 360px);
    }
  }

  .title {
    margin-bottom: var(--space-1);
  }

  p {
    flex: 1 0 auto;
    color: var(--text-faint);
  }

  p::first-letter {
    text-transform: uppercase;
  }

  .grain {
    padding: 6px var(--space-3) 0;
  }

  .files {
    padding-top: 10px;
  }

  code {
    display: block;
    padding: var(--space-3);
    overflow-wrap: anywhere;
  }

  .edits {
    padding: var(--space-3);
  }
</style>
