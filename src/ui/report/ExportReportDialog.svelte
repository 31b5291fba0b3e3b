<script lang="ts">
  import { runStale } from "../../core/run/source-run.ts";
  import { assertNoObstacles, obstaclesTo } from "../../features/report/export/obstacles.ts";
  import {
    APPENDIX_LENGTHS,
    NO_BACKING_IN_MARKDOWN,
    REPORT_FORMATS,
    type AppendixLength,
    type BackingOptions,
    type ExportOptions,
    type ReportFormat,
  } from "../../features/report/export/options.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { Refusal } from "../../model/refusal.ts";
  import type { Report } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import RadioChoices from "../base/parts/RadioChoices.svelte";
  import StateBadge from "../base/parts/StateBadge.svelte";
  import { deliver } from "../export/download.ts";
  import BackingChoice from "./BackingChoice.svelte";

  const FORMATS = {
    html: { label: "Web page", effect: "One HTML file. For a PDF, open it, print it and choose Save as PDF." },
    xlsx: {
      label: "Excel workbook",
      effect: "Real numbers and dates, with totals as formulas. Long tables go whole, unlike on the page.",
    },
    markdown: { label: "Markdown", effect: "Plain text, without pictures." },
  };
  const APPENDICES: Record<AppendixLength, { label: string; effect: string }> = {
    full: { label: "Full", effect: "The Plan, the files, the checks, the manual entries and all the SQL." },
    short: { label: "Short", effect: "One page on the files, the steps and the checks, with no SQL." },
    none: { label: "Left out", effect: "The report alone. Any “Read this first” box stays." },
  };

  const { report, onclose }: { report: Report; onclose(): void } = $props();
  const live = getLiveSession();
  const id = $props.id();
  const closing = new AbortController();

  let format = $state<ReportFormat>("html");
  let appendix = $state<AppendixLength>("full");
  let backing = $state.raw<BackingOptions>();
  let isUncounted = $state(false);
  const options: ExportOptions = $derived({ format, appendix, backing });
  const obstacles = $derived(obstaclesTo(live.analysis, report.id));
  const mustRun = $derived(obstacles.length > 0 && !live.readOnly);
  const noBacking = $derived.by(() => {
    if (format === "markdown") return NO_BACKING_IN_MARKDOWN;
    return obstacles.length > 0 && live.readOnly
      ? "The rows to send can be counted once the report has run."
      : undefined;
  });

  /** The rows that would be sent are those of the fresh report. */
  async function makeFresh(signal: AbortSignal): Promise<void> {
    if (mustRun) await runStale(live.session, { target: report.id, signal });
    if (!signal.aborted) assertNoObstacles(live.snapshot, report.id);
  }

  async function submit(): Promise<void> {
    const { id } = report;
    if (backing && isUncounted)
      throw new Refusal(
        "bad-argument",
        "The rows to send are not counted yet. Wait for their list, or export without backing.",
      );
    await makeFresh(closing.signal);
    if (closing.signal.aborted) return;
    const [snapshot, chosen] = [live.snapshot, options];
    // The dialog closes at once, which leaves the export's progress and Cancel within reach.
    void deliver(async () => {
      const { exportReport } = await import("../../features/report/export/export-report.ts");
      const { periodLabel, periodStart } = await import("../../features/close/period.ts");
      return exportReport(snapshot, id, chosen, periodLabel(snapshot.workspace, periodStart(snapshot.runs)));
    });
  }

  function close(): void {
    if (closing.signal.aborted) return;
    closing.abort();
    onclose();
  }
</script>

<Dialog
  title="Export {report.name}"
  description={live.past && "As it was in this past run. The file says so."}
  action={mustRun ? "Run and export" : "Export"}
  onsubmit={submit}
  onclose={close}
>
  <RadioChoices
    label="Format"
    choices={REPORT_FORMATS.map((value) => ({ value, ...FORMATS[value] }))}
    bind:chosen={format}
  />
  <div class="field">
    <label class="flex-row">
      Appendix
      <select bind:value={appendix} aria-describedby={id}>
        {#each APPENDIX_LENGTHS as value (value)}<option {value}>{APPENDICES[value].label}</option>{/each}
      </select>
    </label>
    <p class="fine-print" {id}>{APPENDICES[appendix].effect}</p>
  </div>
  <BackingChoice
    report={report.id}
    {format}
    obstacle={noBacking}
    {mustRun}
    {makeFresh}
    bind:isUncounted
    bind:chosen={backing}
  />
  {#if obstacles.length > 0}
    <p>A file cannot show that it is out of date, so all that the report stands on has to be fresh.</p>
    <ul aria-label="Not fresh">
      {#each obstacles as { node, status } (node.id)}
        <li>
          <StateBadge state={status.state} />
          <p class="text-muted"><strong>{isolateRuns(node.name)}</strong> {isolateRuns(status.reason)}</p>
        </li>
      {/each}
    </ul>
  {/if}
</Dialog>

<style>
  .field,
  ul {
    display: grid;
    gap: var(--space-1);
    list-style: none;
  }

  label {
    font-weight: 500;
  }

  select {
    height: var(--control-height);
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    font-weight: 400;
  }

  li {
    display: flex;
    align-items: start;
    gap: var(--space-2);
  }

  strong {
    color: var(--text);
  }
</style>
