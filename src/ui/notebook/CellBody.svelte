<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import { isolateRuns } from "../../model/bidi.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import type { Cell } from "../../model/workspace.ts";
  import { isScript } from "../../sql/statements/script.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Callout from "../base/parts/Callout.svelte";
  import Lazy from "../base/parts/Lazy.svelte";
  import { STATES } from "../base/parts/states.ts";
  import { dateAndTime } from "../base/parts/wording.ts";
  import { run } from "../base/run.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import CompiledOffer from "../bring-in/CompiledOffer.svelte";
  import Unblock from "../checks/Unblock.svelte";
  import SqlEditor from "../editor/SqlEditor.svelte";
  import { catchingUp } from "../notes/catch-up.svelte.ts";
  import NodeRows from "./NodeRows.svelte";
  import { bringIntoView } from "./bring-into-view.ts";
  import { RUN_KEYS, runAndMoveOn } from "./commands.ts";

  const { cell, active, hasRows }: { cell: Cell; active: boolean; hasRows: boolean } = $props();
  const live = getLiveSession();
  const selection = getSelection();

  const status = $derived(statusOf(live.analysis, cell.id));
  const result = $derived(live.analysis.outcomes[cell.id]?.result);
  const isCatchingUp = $derived(status.state === "stale" && catchingUp.has(cell.id));
  const staleReason = $derived(
    status.state === "fresh" || isCatchingUp
      ? undefined
      : status.state === "failed"
        ? "Its last run failed."
        : status.reason,
  );
  const holdsScript = $derived(status.state !== "fresh" && !cell.template && isScript(cell.sql));
  const label = $derived(`SQL of ${cell.name}`);
  let editor: HTMLElement;

  /** The result or the error can come below the window's edge. A person who has moved on meanwhile is left there. */
  async function runAndShow(): Promise<void> {
    const [card, scroller] = [editor.closest("article"), editor.closest("[data-scroller]")];
    const [top, { sql }] = [scroller?.scrollTop, cell];
    await run(live.session, { target: cell.id, force: true });
    if (!card?.isConnected || !scroller || !card.contains(document.activeElement)) return;
    const isShort = card.offsetHeight < scroller.clientHeight;
    if (isShort && scroller.scrollTop === top && cell.sql === sql) bringIntoView(card, true);
  }
</script>

<div class="editor" bind:this={editor}>
  <SqlEditor
    sql={cell.sql}
    cell={cell.id}
    {label}
    {active}
    readOnly={live.readOnly}
    wantsFocus={selection.toEdit === cell.id}
    onfocused={() => (selection.toEdit = undefined)}
    onchange={(sql) => attempt(() => live.session.edit({ kind: "set-sql", node: cell.id, sql }))}
    onrun={() => void runAndShow()}
    onrunnext={() => runAndMoveOn(live.session, selection, cell.id)}
  />
</div>

{#if holdsScript}
  <Lazy load={() => import("../bring-in/SplitOffer.svelte")} props={{ cell }} />
{/if}

{#if status.state === "stale" && status.why === "never-run"}
  {#if !holdsScript}
    <p class="note fine-print text-faint">{isolateRuns(status.reason)} Press <kbd>{RUN_KEYS}</kbd> to run it.</p>
  {/if}
{:else if !isCatchingUp && status.state !== "fresh"}
  <Callout tone={status.state} icon={STATES[status.state].icon}>
    {#if status.state === "failed"}<pre>{isolateRuns(status.reason)}</pre>{:else}{isolateRuns(status.reason)}{/if}
    {#if result}<span class="text-muted">
        The rows below are out of date, from {dateAndTime(result.startedAt)}.
      </span>{/if}
    <Unblock {status} />
  </Callout>
  <CompiledOffer {cell} />
{:else if result?.repeatable === false}
  <Callout tone="running" icon={Info}>It uses randomness, so another run may give other rows.</Callout>
{/if}

{#if result}
  <NodeRows node={cell} table={result.table} {staleReason} active={hasRows} />
{/if}

<style>
  .editor {
    border-top: 1px solid var(--border);
  }

  .note {
    padding: 6px var(--space-3);
    border-top: 1px solid var(--border);
  }
</style>
