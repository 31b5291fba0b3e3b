import type { ResolvedColumn } from "../../../sql/binder/columns.ts";
import { mayBeStruct, outputsOf, type Output } from "../../../sql/binder/outputs.ts";
import { quoteName } from "../../../sql/names.ts";
import type { Select } from "../../../sql/tree/queries.ts";
import type { Table } from "../../../sql/tree/tables.ts";
import { nodesOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import type { OpenQuery } from "../../trace/contributions/relations.ts";
import { blocksOf, columnsIn, conditionsOf, openTables, standalone, tablesOf, testsOn } from "./clauses.ts";
import type { Block, OpenTables } from "./clauses.ts";
import { readsOnly } from "./joins.ts";

type Swap = (column: ResolvedColumn) => string | undefined;

/** Whether a row may count in others than its own, which a filter further out would keep. */
function spreadsRows(node: SqlNode): boolean {
  return (node.kind === "call" && Boolean(node.over)) || ["grouping-sets", "limit", "offset"].includes(node.kind);
}

function bodyOf({ context }: OpenQuery, node: SqlNode): SqlNode | undefined {
  if (node.kind === "named-table") return context.binder.ctes.of(node)?.body;
  return node.kind === "derived-table" ? node.body : undefined;
}

/** The one table of the cell's FROM clauses that stands for a SELECT. */
function soleUseOf(query: OpenQuery, select: Select): Table | undefined {
  const uses = nodesOf(query.root).filter((node): node is Table => {
    const body = bodyOf(query, node);
    return body?.kind === "subquery" && body.query.body === select && !nodesOf(body).some(spreadsRows);
  });
  return uses.length === 1 ? uses[0] : undefined;
}

async function sqlOf({ query, parts }: OpenTables, output: Output, swap: Swap): Promise<string | undefined> {
  const [expression, column] = [output.expression, output.starred.at(0)];
  if (!column) return expression && standalone(query.context, expression, swap);
  if (expression || column.replacement) return undefined;
  const alias = parts.find(({ leaf }) => leaf === column.sources[0]?.table)?.alias;
  return swap(column) ?? (alias && `${quoteName(alias)}.${quoteName(column.name)}`);
}

/** What the SELECT that reads a CTE or subquery asks of its rows, as a test on `from`, some of the tables inside it. */
export async function outerFilterOn(all: OpenTables, block: Block, from: string, swap: Swap): Promise<string> {
  const { query } = all;
  const { context } = query;
  const use = block.kind === "select" && soleUseOf(query, block);
  const outer = use && blocksOf(query.root).find((each) => tablesOf(each).flatMap(ownNodesOf).includes(use));
  if (!outer) return "true";
  const outputs = await outputsOf(context.binder, block);
  if (outputs.some(mayBeStruct)) return "true";
  const texts: (string | undefined)[] = [];
  for (const output of outputs) texts.push(await sqlOf(all, output, swap));
  const inside: Swap = ({ sources }) => (sources.length === 1 ? texts[sources[0].index] : undefined);
  await openTables(query, tablesOf(outer));
  const conditions = conditionsOf(outer).filter(
    (test) => readsOnly(query, use, test) && columnsIn(context, test).every(inside),
  );
  return testsOn(context, from, conditions, inside);
}
