<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import Plus from "@lucide/svelte/icons/plus";
  import { isolateRuns } from "../../model/bidi.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { nodesOfKind } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { focusHeading } from "../base/parts/focus.ts";
  import { createReport } from "../base/reports.ts";
  import ReportBadge from "./ReportBadge.svelte";
  import ReportInputs from "./ReportInputs.svelte";

  const live = getLiveSession();
  const reports = $derived(nodesOfKind(live.workspace, "report"));
</script>

<section class="sheet" aria-label="Reports">
  <div class="column page-column">
    <header>
      <h2 tabindex="-1" {@attach focusHeading}>Reports</h2>
      {#if !live.readOnly}
        <Button variant="primary" icon={Plus} onclick={() => createReport(live.session)}>New report</Button>
      {/if}
    </header>
    {#if reports.length > 0}
      <ul class="surface divided">
        {#each reports as report (report.id)}
          {const status = $derived(statusOf(live.analysis, report.id))}
          <li>
            <FileText size={16} />
            <div>
              <a class="name" href={hashOf({ page: "node", name: report.name })}>{report.name}</a>
              {#if report.description}<p>{report.description}</p>{/if}
              <p><ReportInputs id={report.id} /> {isolateRuns(status.state === "fresh" ? "" : status.reason)}</p>
            </div>
            <ReportBadge {report} state={status.state} />
          </li>
        {/each}
      </ul>
    {:else}
      <div class="empty surface">
        <FileText size={28} strokeWidth={1.5} />
        <h3>No reports yet</h3>
        <p>
          A report is your text, with live figures, tables and charts from your cells. It goes stale when they do, and
          every figure in it leads back to its rows.
        </p>
        {#if !live.readOnly}
          <p>Choose <b>New report</b>, or right-click any value in the notebook and choose <b>Add to report</b>.</p>
        {/if}
      </div>
    {/if}
  </div>
</section>

<style>
  .column {
    max-width: 880px;
    padding: var(--space-5);
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }

  ul,
  .empty {
    box-shadow: var(--shadow-small);
    color: var(--text-muted);
  }

  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: start;
    gap: var(--space-3);
    padding: var(--space-3) var(--space-4);
    overflow-wrap: anywhere;
  }

  li > :global(svg) {
    margin-top: 3px;
  }

  .name,
  h3 {
    font-size: var(--text-lg);
    font-weight: 600;
  }

  .empty {
    display: grid;
    justify-items: center;
    gap: var(--space-2);
    padding: 56px var(--space-5);
    text-align: center;
  }

  .empty p {
    max-width: 56ch;
  }

  h3,
  b {
    color: var(--text);
  }
</style>
