<script lang="ts">
  import CircleX from "@lucide/svelte/icons/circle-x";
  import Clock from "@lucide/svelte/icons/clock";
  import Pin from "@lucide/svelte/icons/pin";
  import Play from "@lucide/svelte/icons/play";
  import Square from "@lucide/svelte/icons/square";
  import { onDestroy } from "svelte";
  import { keepScratch, scratchStaleness } from "../../features/scratch/scratch.ts";
  import { counted } from "../../model/wording.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Callout from "../base/parts/Callout.svelte";
  import { duration } from "../base/parts/wording.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import SqlEditor from "../editor/SqlEditor.svelte";
  import DataGrid from "../grid/DataGrid.svelte";
  import ReceivedBadge from "../received/ReceivedBadge.svelte";
  import ScratchHistory from "./ScratchHistory.svelte";
  import { RUN_KEYS } from "./commands.ts";
  import { requests } from "./requests.svelte.ts";
  import { ScratchPad } from "./scratch-pad.svelte.ts";

  const live = getLiveSession();
  const selection = getSelection();
  const pad = new ScratchPad(live);
  onDestroy(pad.clear);

  const { sql, result } = $derived(pad);
  const isEmpty = $derived(sql.trim() === "");
  const staleReason = $derived(
    result &&
      (scratchStaleness(live.analysis, result) ??
        (result.sql.trim() === sql.trim() ? undefined : "The query has been edited since this ran.")),
  );

  function keep(): void {
    void attempt(() => {
      selection.edit(keepScratch(live.session, sql));
      requests.scratchOpen = false;
    });
  }

  function recall(earlier: string): void {
    pad.recall(earlier);
    requests.scratchWantsFocus = true;
  }
</script>

<div class="editor">
  <SqlEditor
    {sql}
    label="SQL of the scratch query"
    active
    readOnly={false}
    wantsFocus={requests.scratchWantsFocus}
    onfocused={() => (requests.scratchWantsFocus = false)}
    onchange={pad.write}
    onrun={pad.run}
    onrunnext={pad.run}
  />
</div>
<div class="tools">
  <Button
    icon={pad.running ? Square : Play}
    aria-label="{pad.running ? 'Cancel' : 'Run'} the scratch query"
    title={pad.running ? undefined : RUN_KEYS}
    disabled={isEmpty && !pad.running}
    onclick={pad.running ? pad.cancel : pad.run}
  >
    {pad.running ? "Cancel" : "Run"}
  </Button>
  <ScratchHistory onrecall={recall} />
  <p class="truncate fine-print text-faint">
    {#if pad.running}Running…{:else if result}
      {counted(result.viewable.info.rowCount, "row")} · {duration(result.durationMs)}
    {/if}
  </p>
  {#if result?.viewable.info.received}<ReceivedBadge mark={result.viewable.info.received} />{/if}
  <Button variant="quiet" icon={Pin} disabled={isEmpty || live.readOnly} onclick={keep}>Keep as a cell</Button>
</div>
{#if pad.failure}
  <div class="outcome"><Callout tone="failed" icon={CircleX} role="alert"><pre>{pad.failure}</pre></Callout></div>
{:else if result}
  <div class="outcome">
    {#if staleReason}<Callout tone="stale" icon={Clock}>{staleReason}</Callout>{/if}
    {#key result}<DataGrid viewable={result.viewable} {staleReason} maxRows={6} />{/key}
  </div>
{/if}

<style>
  .editor {
    flex: none;
    max-height: 18vh;
    overflow-y: auto;
    border-block: 1px solid var(--border);
  }

  .tools {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    padding: 6px var(--space-3);
  }

  p {
    flex: 1;
    padding: 0 6px;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  .outcome {
    overflow-y: auto;
    border-top: 1px solid var(--border);
  }
</style>
