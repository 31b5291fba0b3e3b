import { openTable } from "../../../core/open-table.ts";
import type { Session } from "../../../core/session/session.ts";
import { describeQuery, standIn } from "../../../engine/describe-query.ts";
import { QueryError } from "../../../engine/errors.ts";
import { exactQuery } from "../../../engine/exact.ts";
import { withScope, type Scope } from "../../../engine/scope.ts";
import { allChecks } from "../../../model/checks/list.ts";
import { queryInputs, queryOf } from "../../../model/checks/reads.ts";
import { localClock } from "../../../model/clock.ts";
import { statusOf } from "../../../model/freshness/freshness.ts";
import { templateOf } from "../../../model/graph/references.ts";
import { tableOf } from "../../../model/outcomes.ts";
import type { Column } from "../../../model/table.ts";
import { getNode, type Cell, type NodeId } from "../../../model/workspace.ts";
import { checkSingleQuery } from "../../../sql/statements/single-query.ts";
import { hasPivot } from "../../../sql/tokens.ts";
import type { ExactTexts } from "../outgoing/exact-texts.ts";

/** The SQL of cells and checks as it runs here, so that another DuckDB gives the same figures. */
export async function exactTexts(session: Session, signal: AbortSignal): Promise<ExactTexts> {
  const { analysis } = session;
  const { workspace, outcomes, graph } = analysis;
  const { engine } = session.host;
  const texts = new Map<Cell, string>();
  const refused: string[] = [];
  /** Of the cells that are not fresh: the columns that a run would give them. */
  const coming = new Map<NodeId, Column[] | undefined>();

  async function scopeOf(query: string, inputs: readonly NodeId[]): Promise<Scope> {
    const scope: Scope = { tables: [], parameters: [], clock: localClock(session.host.now()) };
    const needsRows = hasPivot(query);
    for (const input of inputs.map((id) => getNode(workspace, id))) {
      if (input.kind === "parameter") scope.parameters.push(input);
      const columns = coming.get(input.id) ?? tableOf(input, outcomes)?.columns;
      if (!columns) continue;
      const isRead = needsRows && statusOf(analysis, input.id).state === "fresh";
      const table = isRead ? await openTable(session, analysis, input, signal) : standIn(columns);
      if (table) scope.tables.push({ name: input.name, table, columns });
    }
    return scope;
  }

  async function add(cell: Cell, title: string, inputs: readonly NodeId[]): Promise<void> {
    const checked = checkSingleQuery(cell.sql);
    if (!checked.ok || templateOf(cell)) return;
    const scope = await scopeOf(checked.query, inputs);
    try {
      const { sql } = await withScope(engine, scope, (connection) =>
        exactQuery(connection, checked.query, scope, signal),
      );
      if (sql !== checked.query) texts.set(cell, sql);
    } catch (error) {
      if (!(error instanceof QueryError) || error.code !== "inexact") throw error;
      refused.push(`${title} may lose decimals there, and does not run in Whence. ${error.message}`);
    }
    const isFresh = statusOf(analysis, cell.id).state === "fresh";
    if (!isFresh && graph.inputs.has(cell.id)) coming.set(cell.id, await describeQuery(engine, checked.query, scope));
  }

  for (const node of graph.order.map((id) => getNode(workspace, id))) {
    if (node.kind === "cell") await add(node, node.name, graph.inputs.get(node.id) ?? []);
  }
  for (const { check } of allChecks(workspace)) {
    const { rule } = check;
    if (rule.kind === "query") await add(queryOf(rule), `The check “${rule.title}”`, queryInputs(workspace, rule));
  }
  return { sqlOf: (cell) => texts.get(cell) ?? cell.sql, refused };
}
