import { dryRun, emptyTables, evaluate, storedTables, type TableSource } from "../../../core/evaluate.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { exactQuery } from "../../../engine/exact.ts";
import { withScope } from "../../../engine/scope.ts";
import { allChecks } from "../../../model/checks/list.ts";
import { queryOf } from "../../../model/checks/reads.ts";
import { statusOf } from "../../../model/freshness/freshness.ts";
import { tableOf } from "../../../model/kinds.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Column } from "../../../model/table.ts";
import { getNode, type Cell, type Node, type NodeId } from "../../../model/workspace.ts";
import { hasPivot } from "../../../sql/tokens.ts";

/** The SQL of cells and checks as it runs here, so that another DuckDB gives the same figures. */
export async function exactTexts(snapshot: Snapshot, signal: AbortSignal): Promise<ExactTexts> {
  const { analysis, engine } = snapshot;
  const { workspace, outcomes, graph } = analysis;
  const texts = new Map<Cell, string>();
  const refused: string[] = [];
  /** Of the cells that are not fresh: the columns that a run would give them. */
  const coming = new Map<NodeId, Column[]>();

  const isFresh = ({ id }: Node): boolean => statusOf(analysis, id).state === "fresh";
  const empty = emptyTables((node) => coming.get(node.id) ?? tableOf(node, outcomes)?.columns);
  const withRows: TableSource = (node) => (isFresh(node) ? storedTables(snapshot, signal) : empty)(node);

  async function add(query: Cell, title: string): Promise<void> {
    const request = { query, tables: hasPivot(query.sql) ? withRows : empty, signal };
    try {
      await evaluate(snapshot, request, async (written, scope) => {
        const { sql } = await withScope(engine, scope, (connection) => exactQuery(connection, written, scope, signal));
        if (sql !== written) texts.set(query, sql);
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (["cannot-run", "not-one-query", "unknown-parameter"].includes(error.code)) return;
      if (error.code !== "inexact") throw error;
      refused.push(`${title} may lose decimals there, and does not run in Whence. ${error.message}`);
    }
    if (isFresh(query) || !graph.inputs.has(query.id)) return;
    const binding = await dryRun(snapshot, request);
    if (binding?.ok) coming.set(query.id, binding.columns);
  }

  for (const node of graph.order.map((id) => getNode(workspace, id))) {
    if (node.kind === "cell") await add(node, node.name);
  }
  for (const { check } of allChecks(workspace)) {
    if (check.rule.kind === "query") await add(queryOf(check.rule), `The check “${check.rule.title}”`);
  }
  return { sqlOf: (cell) => texts.get(cell) ?? cell.sql, refused };
}

/** The SQL that leaves Whence has the casts that keep its decimals. */
export interface ExactTexts {
  sqlOf(cell: Cell): string;
  /** Whole sentences, about SQL that no cast can keep exact. */
  refused: string[];
}
