import type { Snapshot } from "../../../core/snapshot.ts";
import { cancellation } from "../../../engine/errors.ts";
import { safeFileName } from "../../../model/escaping.ts";
import { statusOf } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { getRun } from "../../../model/history/kept.ts";
import { versionOf } from "../../../model/kinds.ts";
import { Refusal } from "../../../model/refusal.ts";
import { asKind, getNode, type NodeId, type Report } from "../../../model/workspace.ts";
import { examineUpTo } from "../../cautions/examine.ts";
import type { Saved } from "../../tables/save/save.ts";
import { findBacking } from "../backing/find-backing.ts";
import type { ResolvedReport } from "../resolved.ts";
import { reportBasis } from "./basis.ts";
import { earlierRuns } from "./earlier-runs.ts";
import { reportAsHtml } from "./html.ts";
import { findManualEntries } from "./manual-entries.ts";
import { notCarried, reportAsMarkdown } from "./markdown.ts";
import { assertNoObstacles } from "./obstacles.ts";
import { NO_BACKING_IN_MARKDOWN, type ExportOptions } from "./options.ts";
import { resolveToSend } from "./to-send.ts";

/** The report with its evidence, as one file. It runs no stale cell and changes nothing. `period` leads its name. */
export async function exportReport(
  snapshot: Snapshot,
  id: NodeId,
  options: ExportOptions = {},
  period?: string,
): Promise<Saved> {
  const { format = "html", appendix = "full" } = options;
  if (options.backing && format === "markdown") throw new Refusal("bad-argument", NO_BACKING_IN_MARKDOWN);
  const label = `Exporting ${asKind(getNode(snapshot.workspace, id), "report").name}`;
  return snapshot.job({ kind: "export", label }, async (snapshot, job) => {
    const { signal } = job;
    const { analysis } = snapshot;
    const report = asKind(getNode(analysis.workspace, id), "report");
    assertNoObstacles(snapshot, id);

    const resolved = await resolveToSend(snapshot, report.text, format, job);
    const examined = await examineUpTo(snapshot, id, signal);
    const manual = await findManualEntries(snapshot, resolved, signal);
    assertUnchanged(snapshot, report);
    assertNoErrors(report, resolved);
    const backing = options.backing && (await findBacking(snapshot, resolved, options.backing.without, job));

    const present = snapshot.present();
    // It may have been pinned since it was opened.
    const past = snapshot.past && getRun(present.runs, snapshot.past.id);
    const earlier = earlierRuns(resolved, present.runs);
    const basis = reportBasis({
      resolved,
      report,
      examined,
      manual,
      backing,
      earlier,
      appendix,
      past,
      exportedAt: present.now(),
    });
    const when = past ? (past.pin ?? past.clock.slice(0, 16).replace(":", ".")) : period;
    const name = safeFileName(when ? `${when} ${report.name}` : report.name);
    if (format === "markdown") {
      const text = await reportAsMarkdown(basis);
      if (signal.aborted) throw cancellation();
      assertUnchanged(snapshot, report);
      return { file: new File([text], `${name}.md`, { type: "text/markdown" }), remarks: notCarried(basis) };
    }
    if (format === "xlsx") {
      const { blob, remarks } = await (await import("./xlsx.ts")).reportAsWorkbook(snapshot, basis);
      if (signal.aborted) throw cancellation();
      assertUnchanged(snapshot, report);
      return { file: new File([blob], `${name}.xlsx`, { type: blob.type }), remarks };
    }
    const lineage =
      appendix === "full" ? await snapshot.drawLineage(analysis, upstream(analysis.graph, id)) : undefined;
    const html = await reportAsHtml(basis, lineage);
    if (signal.aborted) throw cancellation();
    assertUnchanged(snapshot, report);
    return { file: new File([html], `${name}.html`, { type: "text/html" }), remarks: [] };
  });
}

function assertNoErrors({ name }: Report, { errors: [first, ...others] }: ResolvedReport): void {
  if (first === undefined) return;
  const errors = others.length === 0 ? "an error." : `${others.length + 1} errors. The first:`;
  throw new Refusal("report-has-errors", `${name} cannot be exported, since it shows ${errors} ${first.message}`);
}

/** Edits take effect even during a job, and reading a result can find that it is lost or has to be built again. */
function assertUnchanged(snapshot: Snapshot, { id, name }: Report): void {
  const [before, now] = [snapshot.analysis, snapshot.latest().analysis];
  const isSame = (above: NodeId): boolean => {
    const node = getNode(before.workspace, above);
    return (
      versionOf(node, now.outcomes) === versionOf(node, before.outcomes) &&
      statusOf(now, above).state === statusOf(before, above).state
    );
  };
  if (now.workspace === before.workspace) {
    assertNoObstacles(snapshot.latest(), id);
    if ([...upstream(before.graph, id)].every(isSame)) return;
  }
  throw new Refusal(
    "changed-during-export",
    `The workspace changed while ${name} was being exported. Export it again.`,
  );
}
