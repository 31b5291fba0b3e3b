import type { Built } from "../../engine/build-table.ts";
import { QueryError } from "../../engine/errors.ts";
import type { Scope } from "../../engine/scope.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { findColumn, queryInputs, queryOf, type RuleOf } from "../../model/checks/reads.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { Refusal } from "../../model/refusal.ts";
import { findByName, getNode, isTableNode, type NodeId } from "../../model/workspace.ts";
import { executeCell } from "../evaluate.ts";
import { openScope, openTable } from "../open-table.ts";
import type { Session } from "../session/session.ts";
import { nullRowsSql, repeatedRowsSql, unacceptedRowsSql, unmatchedRowsSql, type StoredColumn } from "./offenders.ts";

/** The tables as they are at one moment, for a check to look at. */
export interface Subject {
  session: Session;
  analysis: Analysis;
  clock: string;
  signal: AbortSignal;
  /** Tables to look at in place of the stored ones. */
  tables?: { table(id: NodeId): StoredTable; scope(inputs: readonly NodeId[], clock: string): Scope };
}

export type RowRule = RuleOf<"not-null" | "unique" | "accepted-values" | "relationship">;

export async function openColumn(subject: Subject, id: NodeId, name: string): Promise<StoredColumn> {
  const { session, analysis, signal } = subject;
  const node = getNode(analysis.workspace, id);
  const column = findColumn(analysis, id, name);
  if (!column) throw new Refusal("unknown-column", `${node.name} has no column ${name}.`);
  return { ...column, table: subject.tables?.table(id) ?? (await openTable(session, analysis, node, signal)) };
}

/** A query for the rowids of the node's offending rows. `toShow` puts rows that repeat one another side by side. */
export async function offendersSql(subject: Subject, id: NodeId, rule: RowRule, toShow = false): Promise<string> {
  if (rule.kind === "unique") {
    const columns = await Promise.all([...new Set(rule.columns)].map((name) => openColumn(subject, id, name)));
    return repeatedRowsSql(columns, { together: toShow });
  }
  const column = await openColumn(subject, id, rule.column);
  if (rule.kind === "not-null") return nullRowsSql(column);
  if (rule.kind === "accepted-values") return unacceptedRowsSql(column, rule.values);
  return unmatchedRowsSql(column, await openColumn(subject, rule.node, rule.otherColumn));
}

/** Runs a query check as a cell is run. The caller discards the table. */
export async function runQuery(subject: Subject, rule: RuleOf<"query">): Promise<Built> {
  const { session, analysis, clock, signal, tables } = subject;
  const cell = queryOf(rule);
  const reads = queryInputs(analysis.workspace, rule);
  const graph = { ...analysis.graph, inputs: new Map(analysis.graph.inputs).set(cell.id, reads) };
  const scope = tables?.scope(reads, clock) ?? (await openScope(session, { ...analysis, graph }, cell, clock, signal));
  try {
    return await executeCell(session.host, cell, scope, signal);
  } catch (error) {
    const missed = error instanceof QueryError ? findByName(analysis.workspace, error.missingTable ?? "") : undefined;
    if (!isTableNode(missed)) throw error;
    throw new Refusal("hidden-input", `A check has to name each table that it reads. Write FROM ${missed.name}.`);
  }
}
