import { lastFileRow } from "../../core/checks/measure.ts";
import { allRowsSql, equalRowsSql } from "../../core/checks/offenders.ts";
import { offendersSql, runQuery, type CheckContext } from "../../core/checks/subject.ts";
import { openTable, tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Viewable } from "../../core/viewable.ts";
import type { RowSet } from "../../engine/scratch.ts";
import { checksOf } from "../../model/checks/list.ts";
import { columnsOfRule, findColumn, queryInputs, type RuleOf } from "../../model/checks/reads.ts";
import { currentEvaluation } from "../../model/freshness/verdict.ts";
import { asTableNode, tableOf } from "../../model/kinds.ts";
import { Refusal } from "../../model/refusal.ts";
import { sameColumns } from "../../model/table.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";
import { rowJob, type Releasable, type RowJob } from "../follow/row-job.ts";
import { ownColumns } from "../trace/show-trace.ts";

export interface OffendingRows extends Releasable {
  /** Two for totals that disagree, else one. Each has an excerpt, save a query's rows that are no table's own. */
  tables: Viewable[];
}

type Viewing = RowJob & CheckContext;

/** The rows behind a check's present verdict. They lie in the engine until they are released. */
export async function offendingRows(
  snapshot: Snapshot,
  nodeId: NodeId,
  checkId: string,
  until?: AbortSignal,
): Promise<OffendingRows> {
  return rowJob(snapshot, "Finding the offending rows", until, async (job) => {
    const node = asTableNode(getNode(job.analysis.workspace, nodeId));
    const check = checksOf(node).find(({ id }) => id === checkId);
    const evaluation = check && currentEvaluation(job.analysis, { node, check });
    if (!evaluation) throw new Refusal("not-fresh", "This check has no verdict as things stand. Run it first.");

    const viewing = { ...job, clock: evaluation.clock };
    const { rule } = check;
    if (rule.kind === "query") return { tables: [await queryRows(viewing, nodeId, rule)] };
    if (rule.kind === "row-count" || rule.kind === "file-age") return { tables: [await allRows(viewing, nodeId, [])] };
    if (rule.kind === "totals-agree") {
      const own = await allRows(viewing, nodeId, [rule.column]);
      return { tables: [own, await allRows(viewing, rule.node, [rule.otherColumn])] };
    }
    const rows = await store(viewing, await offendersSql(viewing, nodeId, rule, true));
    return { tables: [await excerptOf(viewing, nodeId, rows, columnsOfRule(rule), rule.kind === "unique")] };
  });
}

function store({ snapshot, scratch, signal }: Viewing, query: string): Promise<RowSet> {
  return scratch.store(snapshot.engine, query, signal);
}

async function allRows(viewing: Viewing, id: NodeId, marked: string[]): Promise<Viewable> {
  const { snapshot, analysis, signal } = viewing;
  const table = await openTable(snapshot, getNode(analysis.workspace, id), signal);
  return excerptOf(viewing, id, await store(viewing, allRowsSql(table)), marked);
}

async function excerptOf(
  { snapshot, analysis, extracts, signal }: Viewing,
  id: NodeId,
  rows: RowSet,
  marked: string[],
  keepsOrder = false,
): Promise<Viewable> {
  const node = getNode(analysis.workspace, id);
  const info = tableInfo(analysis, node);
  const table = (): ReturnType<typeof openTable> => openTable(snapshot, node);
  // A source's rows go by their numbers in the file, which has a header and may have a title.
  const { origins } = await table();
  const lastNumber = origins ? await lastFileRow(snapshot.engine, origins, signal) : info.rowCount;
  const indexes = marked.flatMap((name) => findColumn(analysis, id, name)?.index ?? []);
  const columns = ownColumns(info.columns, indexes);
  return extracts.viewable({
    name: node.name,
    node: id,
    table,
    rows,
    columns,
    rowCount: rows.count,
    lastNumber,
    keepsOrder,
  });
}

/** Where the query only picks rows of one table, they are shown as that table's, and so can be traced. */
async function queryRows(viewing: Viewing, nodeId: NodeId, rule: RuleOf<"query">): Promise<Viewable> {
  const { snapshot, analysis, extracts, signal } = viewing;
  const { workspace, outcomes } = analysis;
  const { table, columns, rowCount } = await runQuery(viewing, rule);
  try {
    const alike = queryInputs(workspace, rule)
      .map((id) => getNode(workspace, id))
      .filter((node) => sameColumns(tableOf(node, outcomes)?.columns ?? [], columns));
    if (alike.length === 1) {
      const whole = await openTable(snapshot, alike[0], signal);
      const rows = await store(viewing, equalRowsSql(whole, table, columns));
      if (rows.count === rowCount) return await excerptOf(viewing, alike[0].id, rows, []);
    }
    const basis = tableInfo(analysis, getNode(workspace, nodeId));
    const listed = extracts.listing(
      rule.title || "check",
      { count: rowCount, columns, sql: `FROM ${table.data}` },
      basis,
    );
    await listed.open();
    return listed;
  } finally {
    await snapshot.tables.discard(table).catch(() => undefined);
  }
}
