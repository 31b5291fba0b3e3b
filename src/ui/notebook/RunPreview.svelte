<script lang="ts">
  import { planChecks, planRun } from "../../core/run/run-plan.ts";
  import { describeCheck } from "../../model/checks/describe.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { counted } from "../../model/wording.ts";
  import { findNode } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import StateBadge from "../base/parts/StateBadge.svelte";
  import { run } from "../base/run.ts";

  const CONDITIONS = {
    "inputs-change": "Skipped if its inputs prove unchanged.",
    "input-succeeds": "It runs only if that one succeeds.",
    "check-passes": "It runs only if that check passes.",
  };

  const { request, onclose }: OverlayProps<"run-preview"> = $props();
  const live = getLiveSession();
  const plan = $derived(planRun(live.analysis, request));
  const checks = $derived(planChecks(live.analysis, request));
  const hasWork = $derived(plan.length + checks.length > 0);
  const end = $derived(findNode(live.workspace, request.from ?? request.target ?? ""));
  const title = $derived(end ? `What will run ${request.from ? "from" : "up to"} ${end.name}` : "What will run");
  const description = $derived(
    plan.length === 0
      ? `${hasWork ? "Only checks" : "Nothing"}: every cell concerned is fresh.`
      : `${plan.some(({ condition }) => condition) ? "Up to " : ""}${counted(plan.length, "cell")}${plan.length > 1 ? ", in this order" : ""}.`,
  );

  function start(): void {
    if (hasWork) void run(live.session, request);
  }

  /** The list would come first, but Enter should run. */
  function focusAction(list: HTMLElement): () => void {
    const frame = requestAnimationFrame(() =>
      list.closest("form")?.querySelector<HTMLElement>("[type=submit]")?.focus(),
    );
    return () => cancelAnimationFrame(frame);
  }
</script>

<Dialog {title} {description} action={hasWork ? "Run" : "Done"} onsubmit={start} {onclose}>
  {#if plan.length > 0}
    <!-- It scrolls, so the keyboard has to reach it. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <ol class="divided" tabindex="0" aria-label="Order of running" {@attach focusAction}>
      {#each plan as { cell, reason, condition }, place (cell.id)}
        <li>
          <span class="place" aria-hidden="true">{place + 1}</span>
          <div>
            <strong>{cell.name}</strong>
            <p class="fine-print">{reason}</p>
            {#if condition}<p class="fine-print"><em>{CONDITIONS[condition]}</em></p>{/if}
          </div>
          <StateBadge state={statusOf(live.analysis, cell.id).state} />
        </li>
      {/each}
    </ol>
  {/if}
  {#if checks.length > 0}
    <p class="fine-print">{counted(checks.length, "check")}, each as soon as its tables are fresh.</p>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <ul class="divided" tabindex="0" aria-label="Checks to evaluate" {@attach focusAction}>
      {#each checks as { node, check } (`${node.id} ${check.id}`)}
        <li><span><strong>{node.name}</strong>: {describeCheck(live.workspace, check)}</span></li>
      {/each}
    </ul>
  {/if}
</Dialog>

<style>
  ol,
  ul {
    position: relative;
    max-height: 46vh;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  li {
    display: grid;
    grid-template-columns: minmax(14px, auto) minmax(0, 1fr) auto;
    gap: var(--space-2);
    padding: var(--space-2) var(--space-3);
  }

  ul {
    max-height: 20vh;
    font-size: var(--text-sm);
  }

  ul li {
    display: block;
    padding-block: var(--space-1);
  }

  .place {
    color: var(--text-faint);
    font-variant-numeric: tabular-nums;
  }

  em {
    color: var(--text-faint);
    font-style: normal;
  }
</style>
