<script lang="ts">
  import { runStale } from "../../core/run/source-run.ts";
  import { assertNoObstacles, obstaclesTo } from "../../features/report/export/obstacles.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import type { Report } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import StateBadge from "../base/parts/StateBadge.svelte";

  const { report, onready, onclose }: { report: Report; onready(): void; onclose(): void } = $props();
  const live = getLiveSession();
  const obstacles = $derived(obstaclesTo(live.analysis, report.id));
  const closing = new AbortController();

  async function runAndExport(): Promise<void> {
    const { session } = live;
    const { id } = report;
    await runStale(session, { target: id, signal: closing.signal });
    if (closing.signal.aborted) return;
    assertNoObstacles(session.analysis, id);
    onready();
  }

  function close(): void {
    if (closing.signal.aborted) return;
    closing.abort();
    onclose();
  }
</script>

<Dialog
  title="Run {report.name} first?"
  description="A file cannot show that it is out of date, so a report is exported only when all that it stands on is fresh."
  action="Run and export"
  onsubmit={runAndExport}
  onclose={close}
>
  <ul aria-label="Not fresh">
    {#each obstacles as { node, status } (node.id)}
      <li>
        <StateBadge state={status.state} />
        <p class="text-muted"><strong>{isolateRuns(node.name)}</strong> {isolateRuns(status.reason)}</p>
      </li>
    {/each}
  </ul>
</Dialog>

<style>
  ul {
    display: grid;
    gap: var(--space-2);
    list-style: none;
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
