import { isCancellation } from "../../engine/errors.ts";
import type { Finding } from "../../model/check.ts";
import { describeCheck } from "../../model/checks/describe.ts";
import { checksOf, type PlacedCheck } from "../../model/checks/list.ts";
import { dayOf } from "../../model/clock.ts";
import { detailOf, faultOf } from "../../model/freshness/check-detail.ts";
import { oldestFile } from "../../model/freshness/file-age.ts";
import { checkEvidence } from "../../model/freshness/verdict.ts";
import type { CheckRun } from "../../model/history/runs.ts";
import { messageOf } from "../../model/refusal.ts";
import { compareTotals, countRows } from "../checks/measure.ts";
import { nullRowsSql } from "../checks/offenders.ts";
import { offendersSql, openColumn, runQuery, type Subject } from "../checks/subject.ts";
import { ResultGone, tableInfo } from "../open-table.ts";
import type { Session } from "../session/session.ts";

/**
 * Evaluates one check whose tables are fresh, and records its verdict. Undefined where it stays pending: it was
 * cancelled, or a table turned out to need a run.
 */
export async function evaluateCheck(
  session: Session,
  placed: PlacedCheck,
  clock: string,
  signal: AbortSignal,
): Promise<CheckRun | undefined> {
  // A person may edit meanwhile. The verdict is recorded against this moment, and so is pending again if they do.
  const { analysis } = session;
  const { node, check } = placed;
  const startedAt = session.host.now().toISOString();
  const start = performance.now();
  let finding: Finding;
  try {
    finding = await findVerdict({ session, analysis, clock, signal }, placed);
  } catch (error) {
    if (isCancellation(error) || error instanceof ResultGone) return undefined;
    finding = { state: "error", count: 0, message: messageOf(error) };
  }

  const others = (session.state.value.outcomes[node.id]?.checks ?? []).filter(
    (each) => each.check !== check.id && checksOf(node).some(({ id }) => id === each.check),
  );
  // A query reads the run's clock, which is yesterday's once the run has passed midnight.
  const judged = check.rule.kind === "query" ? { ...analysis, today: dayOf(clock) } : analysis;
  const evaluation = { check: check.id, evidence: checkEvidence(judged, placed), finding, clock, startedAt };
  session.recordOutcome(node.id, { checks: [...others, evaluation] });
  return {
    node: node.id,
    name: node.name,
    version: tableInfo(analysis, node).version,
    check: check.id,
    rule: check.rule,
    description: describeCheck(analysis.workspace, check),
    severity: check.severity,
    outcome: finding.state,
    count: finding.count,
    detail: detailOf(analysis, placed, finding),
    startedAt,
    durationMs: Math.round(performance.now() - start),
  };
}

export async function findVerdict(subject: Subject, placed: PlacedCheck): Promise<Finding> {
  const { session, analysis, signal } = subject;
  const { engine } = session.host;
  const { node, check } = placed;
  const { rule } = check;
  const fault = faultOf(analysis, placed);
  if (fault !== undefined) return { state: "error", count: 0, message: fault };

  const judged = (holds: boolean, count = 0): Finding => ({ state: holds ? "passed" : "failed", count });
  switch (rule.kind) {
    case "row-count": {
      const { rowCount } = tableInfo(analysis, node);
      return judged(rowCount >= (rule.min ?? 0) && rowCount <= (rule.max ?? Infinity));
    }
    case "file-age":
      return judged((oldestFile(analysis, node.id)?.days ?? Infinity) <= rule.days);
    case "totals-agree": {
      const own = await openColumn(subject, node.id, rule.column);
      const other = await openColumn(subject, rule.node, rule.otherColumn);
      return compareTotals(engine, [own, other], rule.tolerance, signal);
    }
    case "query": {
      const { table, rowCount } = await runQuery(subject, rule);
      await session.tables.discard(table);
      return judged(rowCount === 0, rowCount);
    }
    default: {
      const count = await countRows(engine, await offendersSql(subject, node.id, rule), signal);
      if (rule.kind === "not-null" || rule.kind === "unique") return judged(count === 0, count);
      const nulls = await countRows(engine, nullRowsSql(await openColumn(subject, node.id, rule.column)), signal);
      return { ...judged(count === 0, count), nulls };
    }
  }
}
