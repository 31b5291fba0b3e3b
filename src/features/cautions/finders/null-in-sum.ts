import { columnAt } from "../../../engine/stored-table.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { counted } from "../../../model/wording.ts";
import { getNode, type NodeId } from "../../../model/workspace.ts";
import type { ResolvedColumn } from "../../../sql/binder/columns.ts";
import { foldName } from "../../../sql/names.ts";
import type { Call, Expression, Operation } from "../../../sql/tree/expressions.ts";
import type { Select } from "../../../sql/tree/queries.ts";
import { nodesOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { SUMS } from "../../trace/contributions/operands.ts";
import { causeOf, type OpenQuery, type Relation, type Relations } from "../../trace/contributions/relations.ts";
import { mapSelect, mapStack } from "../../trace/contributions/row-map.ts";
import { shapeOf } from "../../trace/contributions/shapes.ts";
import { openFrom, type StoredFrom } from "../../trace/queries/block.ts";
import { LineageColumns } from "../../trace/queries/probe.ts";
import { nameOfRelation, type Finder, type Finding } from "./finding.ts";
import { syntaxOf } from "./syntax.ts";

type Found = Omit<Finding, "subject"> | undefined;

function isSum(node: SqlNode): node is Call {
  return node.kind === "call" && SUMS.has(foldName(node.name.value)) && node.arguments.length === 1;
}

/** The first row has no change from the row before, and nobody expects one. */
function isAddition(node: SqlNode): node is Operation {
  if (node.kind !== "operation" || !["+", "-"].includes(node.operator) || node.operands.length !== 2) return false;
  return !nodesOf(node).some((each) => each.kind === "call" && each.over);
}

/** The parts whose NULL makes the whole NULL, where the whole is an amount still. A ratio is none. */
function amountsIn(expression: Expression | undefined): SqlNode[] {
  return nodesOf(expression, (node) => {
    if (node.kind === "call") return ["round", "abs"].includes(foldName(node.name.value));
    if (node.kind !== "operation") return node.kind === "parenthesized" || node.kind === "cast";
    return node.operator === "/" ? node.operands[1].kind === "literal" : ["+", "-", "*"].includes(node.operator);
  });
}

function isLiteral({ kind }: SqlNode): boolean {
  return kind === "literal";
}

/** The 1 of `last - first + 1` is no amount that anybody misses. That of `price * (1 - discount)` stands for one. */
function additionsIn(expression: Expression | undefined): Operation[] {
  const parts = amountsIn(expression);
  const factors = parts.flatMap((node) =>
    node.kind === "operation" && node.operator === "*" && !node.operands.some(isLiteral) ? amountsIn(node) : [],
  );
  return parts.filter(isAddition).filter((node) => !node.operands.some(isLiteral) || factors.includes(node));
}

export function addsAbove({ graph, workspace }: Analysis, id: NodeId): boolean {
  return [...upstream(graph, id)]
    .map((above) => getNode(workspace, above))
    .some((node) => node.kind === "cell" && syntaxOf(node).some(isAddition));
}

/**
 * A spreadsheet takes an empty cell for 0, but in SQL `debit - credit` is NULL where either is. That shows in a grid, so
 * the caution is on whatever adds such rows up, where it no longer does.
 */
export const nullInSum: Finder = {
  readsAbove: true,
  applies: ({ analysis }, cell) => syntaxOf(cell).some(isSum) && addsAbove(analysis, cell.id),

  async find(relations, result) {
    const query = await relations.queryOf(result);
    if (!query) return [];
    const sums = nodesOf(query.root)
      .filter((node) => node.kind === "select")
      .flatMap((select) => ownNodesOf(select.list).flatMap((sum) => (isSum(sum) ? [{ select, sum }] : [])));
    const findings: Finding[] = [];
    for (const [place, { select, sum }] of sums.entries()) {
      const found = await lostBySum(relations, query, select, sum).catch((error: unknown) => void causeOf(error));
      if (found && !findings.some(({ message }) => message === found.message))
        findings.push({ ...found, subject: String(place) });
    }
    return findings;
  },
};

/** For each addition, a test for the rows in which one side is NULL and the other an amount. */
async function lossTests({ context }: OpenQuery, expression: Expression | undefined): Promise<[Operation, string][]> {
  const tests: [Operation, string][] = [];
  for (const addition of additionsIn(expression)) {
    const [left, right] = [await context.text(addition.operands[0]), await context.text(addition.operands[1])];
    const isOneNull = `((${left}) IS NULL) <> ((${right}) IS NULL)`;
    tests.push([addition, `(${isOneNull} AND TRY_CAST(coalesce(${left}, ${right}) AS DOUBLE) <> 0)`]);
  }
  return tests;
}

/** The message also opens reports that go out without their SQL, so it quotes no comment, and no value but 0 and 1. */
function wordsFor({ owner, written }: OpenQuery, addition: Operation): string {
  const textOf = (node: SqlNode): string => owner.query?.sql.slice(written(node).start, written(node).end) ?? "";
  const hasValue = nodesOf(addition).some((node) => isLiteral(node) && !/^[01]$/.test(textOf(node)));
  if (!hasValue && !/--|\/\*/.test(textOf(addition))) return textOf(addition).replace(/\s+/g, " ");
  return addition.operator === "+" ? "An addition" : "A subtraction";
}

function lossIn(query: OpenQuery, addition: Operation, rows: NonNullable<Finding["rows"]>): Found {
  if (rows.set.count === 0) return undefined;
  const message =
    `${wordsFor(query, addition)} is NULL in ${counted(rows.set.count, "row")} of ` +
    `${nameOfRelation(rows.of)} where only one side has a value, so the total misses that value. ` +
    "Write coalesce(…, 0) around each side, to count an empty one as 0.";
  return { message, rows };
}

/** The columns of stored tables that an expression takes its amount from, each with the SQL for its row's rowid. */
async function columnsUnder(
  query: OpenQuery,
  { parts }: StoredFrom,
  expression: Expression | undefined,
  starred: readonly ResolvedColumn[] = [],
): Promise<{ relation: Relation; column: number; rid: string }[]> {
  const named = amountsIn(expression).flatMap((node) => {
    const meaning = node.kind === "column" ? query.context.binder.resolve(node) : undefined;
    return meaning?.kind === "column" ? meaning.column : [];
  });
  const found = [];
  for (const { table, index } of [...named, ...starred].flatMap(({ sources }) => sources)) {
    const stored = parts.find(({ leaf }) => leaf === table)?.stored;
    if (stored) found.push({ relation: await query.relationOf(stored.relation), column: index, rid: stored.rid });
  }
  return found;
}

async function lostBySum(relations: Relations, query: OpenQuery, select: Select, sum: Call): Promise<Found> {
  const { context } = query;
  const from = await openFrom(context, select.from?.tables ?? []);
  const first = from.parts.find(({ stored }) => stored)?.stored;
  if (!select.from || !first) return undefined;
  let taken = `${await context.text(select.from, from.edits)}\nWHERE true`;
  for (const test of [select.where?.expression, sum.filter]) if (test) taken += ` AND (${await context.text(test)})`;

  const [amount] = sum.arguments;
  const under = await columnsUnder(query, from, amount);
  const of = await query.relationOf(first.relation);
  for (const [addition, test] of await lossTests(query, amount)) {
    const set = await context.store(`SELECT DISTINCT ${first.rid} AS rid ${taken} AND ${test}`);
    if (set.count > 0) return lossIn(query, addition, { of, set });
  }
  for (const { relation, column, rid } of under) {
    const rows = async (): Promise<string> => `FROM ${(await context.store(`SELECT ${rid} AS rid ${taken}`)).table}`;
    const found = await lostIn(relations, relation, column, rows);
    if (found) return found;
  }
  return undefined;
}

/**
 * Follows the NULLs of a column up to an addition that made them. `rows` gives a query for the rowids that are added up,
 * and is not called for most columns, which have no NULL.
 */
export async function lostIn(
  relations: Relations,
  relation: Relation,
  column: number,
  rows: () => Promise<string>,
): Promise<Found> {
  const { engine, scratch, signal } = relations;
  const nulls = `SELECT rowid AS rid FROM ${relation.table} WHERE ${columnAt(column)} IS NULL`;
  if (!relation.owner.query || (await engine.query(`${nulls} LIMIT 1`, signal)).length === 0) return undefined;
  const summed = await scratch.store(engine, `${nulls} AND rowid IN (${await rows()})`, signal);
  if (summed.count === 0) return undefined;
  const among = `WHERE rowid IN (FROM ${summed.table})`;
  const above: [Relation, column: number, rows: () => Promise<string>][] = [];

  const shape = await shapeOf(relations, relation);
  if (shape.kind === "stack") {
    const map = await mapStack(shape.query.context, relation, shape.layers);
    for (const [i, layer] of shape.layers.entries()) {
      const own = layer.columns[column];
      const rids = (): Promise<string> => Promise.resolve(`SELECT rid FROM ${map} ${among} AND layer = ${i}`);
      if (typeof own === "number") above.push([layer.relation, own, rids]);
    }
  } else if ("block" in shape) {
    const { query, block } = shape;
    const { expression, starred } = block.outputs[column];
    const probed = async (sql: string): Promise<string> => {
      const probe = new LineageColumns();
      const name = probe.add(sql);
      const map = await mapSelect(query.context, relation, block, probe);
      return `(SELECT rowid AS rid, ${name} AS probed FROM ${map} ${among})`;
    };
    for (const [addition, test] of await lossTests(query, expression)) {
      const set = await query.context.store(`SELECT rid FROM ${await probed(test)} WHERE probed`);
      if (set.count > 0) return lossIn(query, addition, { of: relation, set, marked: [column] });
    }
    for (const each of shape.kind === "rows" ? await columnsUnder(query, block, expression, starred) : [])
      above.push([each.relation, each.column, async () => `SELECT probed FROM ${await probed(each.rid)}`]);
  }
  for (const next of above) {
    const found = await lostIn(relations, ...next);
    if (found) return found;
  }
  return undefined;
}
