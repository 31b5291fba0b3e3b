import { isObjection } from "../../../engine/errors.ts";
import type { ResolvedColumn } from "../../../sql/binder/columns.ts";
import { foldName } from "../../../sql/names.ts";
import type { Splice } from "../../../sql/splice.ts";
import type { Call, Expression } from "../../../sql/tree/expressions.ts";
import type { Select } from "../../../sql/tree/queries.ts";
import type { Pivot, Table } from "../../../sql/tree/tables.ts";
import { conjunctsOf, nodesOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { SUMS } from "../../trace/contributions/operands.ts";
import type { OpenQuery } from "../../trace/contributions/relations.ts";
import { openFrom, type StoredFrom } from "../../trace/queries/block.ts";
import type { TraceContext } from "../../trace/queries/context.ts";

/** What reads tables and may add them up. */
export type Block = Select | Pivot;

/** Some tables of a FROM clause, as `sql` that has their rowids. */
export interface OpenTables extends StoredFrom {
  query: OpenQuery;
  tables: readonly Table[];
  sql: string;
}

/** It also tells the binder their columns, which all else here needs. */
export async function openTables(query: OpenQuery, tables: readonly Table[]): Promise<OpenTables> {
  const from = await openFrom(query.context, tables);
  const texts: string[] = [];
  for (const table of tables) texts.push(await query.context.text(table, from.edits));
  return { ...from, query, tables, sql: texts.join(", ") };
}

export function blocksOf(root: SqlNode): Block[] {
  return nodesOf(root).filter((node) => node.kind === "select" || node.kind === "pivot");
}

export function tablesOf(block: Block): Table[] {
  return block.kind === "pivot" ? [block.source] : (block.from?.tables ?? []);
}

/** HAVING can test a key, which WHERE could have done. */
export function conditionsOf(block: Block): Expression[] {
  return block.kind === "pivot" ? [] : [block.where, block.having].flatMap((each) => conjunctsOf(each?.expression));
}

export function isSum(node: SqlNode): node is Call {
  return node.kind === "call" && SUMS.has(foldName(node.name.value)) && node.arguments.length === 1;
}

/** All that its values are made of. */
export function valuesOf(block: Block): SqlNode[] {
  return (block.kind === "pivot" ? block.using : [block.list]).flatMap(ownNodesOf);
}

export function sumsOf(block: Block): Call[] {
  return valuesOf(block).filter(isSum);
}

/** The columns that a node reads outside its subqueries, also by way of the SELECT's aliases. */
export function columnsIn(context: TraceContext, node: SqlNode | undefined): ResolvedColumn[] {
  return ownNodesOf(node).flatMap((each) => {
    const meaning = each.kind === "column" ? context.binder.resolve(each) : undefined;
    if (meaning?.kind === "alias") return columnsIn(context, meaning.item.expression);
    return meaning?.column ?? [];
  });
}

/** An expression's SQL with the SELECT's aliases written out, so that it stands alone. `swap` may replace a column. */
export async function standalone(
  context: TraceContext,
  node: SqlNode,
  swap?: (column: ResolvedColumn) => string | undefined,
): Promise<string> {
  const edits: Splice[] = [];
  for (const each of ownNodesOf(node)) {
    const meaning = each.kind === "column" ? context.binder.resolve(each) : undefined;
    const text =
      meaning?.kind === "alias"
        ? await standalone(context, meaning.item.expression, swap)
        : meaning?.kind === "column" && swap?.(meaning.column);
    if (text) edits.push({ start: each.start, end: each.end, text });
  }
  return `(${await context.text(node, edits)})`;
}

export function binds(context: TraceContext, rows: string): Promise<boolean> {
  return context.describe(`SELECT 1 FROM ${rows}`).then(
    () => true,
    (error: unknown) => {
      if (isObjection(error)) return false;
      throw error;
    },
  );
}

/** Those of the conditions that can be tested on each row of `from`, as one. */
export async function testsOn(
  context: TraceContext,
  from: string,
  conditions: readonly Expression[],
  swap?: (column: ResolvedColumn) => string | undefined,
): Promise<string> {
  const tests = ["true"];
  for (const condition of conditions) {
    const text = await standalone(context, condition, swap);
    if (await binds(context, `${from} WHERE ${text}`)) tests.push(text);
  }
  return tests.join(" AND ");
}
