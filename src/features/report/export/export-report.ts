import type { Session } from "../../../core/session/session.ts";
import { cancellation } from "../../../engine/errors.ts";
import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { versionOf } from "../../../model/outcomes.ts";
import { Refusal } from "../../../model/refusal.ts";
import { safeFileName } from "../../../model/safe-file-name.ts";
import { asKind, getNode, type NodeId, type Report } from "../../../model/workspace.ts";
import type { Saved } from "../../tables/save.ts";
import { resolveReport } from "../embeds/resolve.ts";
import { basisOf } from "./basis.ts";
import { reportAsHtml } from "./html.ts";
import { notCarried, reportAsMarkdown } from "./markdown.ts";
import { assertNoObstacles } from "./obstacles.ts";

export type ReportFormat = "html" | "markdown";

/** The report with its evidence, as one file. It runs no stale cell and changes nothing. */
export async function exportReport(session: Session, id: NodeId, format: ReportFormat = "html"): Promise<Saved> {
  const label = `Exporting ${asKind(getNode(session.workspace, id), "report").name}`;
  return session.work({ kind: "export", label }, async (job) => {
    const { signal } = job;
    session.tick();
    const { analysis } = session;
    const report = asKind(getNode(analysis.workspace, id), "report");
    assertNoObstacles(analysis, id);

    const resolved = await resolveReport(session, report.text, signal, { job });
    assertUnchanged(session, analysis, report);
    assertNoErrors(
      report,
      resolved.errors.map(({ message }) => message),
    );

    const basis = basisOf(resolved, report);
    const name = safeFileName(report.name);
    if (format === "markdown") {
      const text = reportAsMarkdown(basis, session.host.now());
      return { file: new File([text], `${name}.md`, { type: "text/markdown" }), remarks: notCarried(basis) };
    }
    const lineage = await session.host.drawLineage(analysis, upstream(analysis.graph, id));
    const html = await reportAsHtml(basis, lineage, session.host.now());
    if (signal.aborted) throw cancellation();
    assertUnchanged(session, analysis, report);
    return { file: new File([html], `${name}.html`, { type: "text/html" }), remarks: [] };
  });
}

function assertNoErrors({ name }: Report, [first, ...others]: string[]): void {
  if (first === undefined) return;
  const errors = others.length === 0 ? "an error." : `${others.length + 1} errors. The first:`;
  throw new Refusal("report-has-errors", `${name} cannot be exported, since it shows ${errors} ${first}`);
}

/** Edits take effect even during a job, and reading a result can find that it is lost or has to be built again. */
function assertUnchanged(session: Session, before: Analysis, { id, name }: Report): void {
  session.tick();
  const now = session.analysis;
  const isSame = (above: NodeId): boolean => {
    const node = getNode(before.workspace, above);
    return (
      versionOf(node, now.outcomes) === versionOf(node, before.outcomes) &&
      statusOf(now, above).state === statusOf(before, above).state
    );
  };
  if (now.workspace === before.workspace) {
    assertNoObstacles(now, id);
    if ([...upstream(before.graph, id)].every(isSame)) return;
  }
  throw new Refusal(
    "changed-during-export",
    `The workspace changed while ${name} was being exported. Export it again.`,
  );
}
