import type { Analysis } from "../../../model/freshness/freshness.ts";
import { counted } from "../../../model/wording.ts";
import type { NodeId } from "../../../model/workspace.ts";
import type { ResolvedColumn } from "../../../sql/binder/columns.ts";
import { foldName } from "../../../sql/names.ts";
import type { Call, Expression, Operation } from "../../../sql/tree/expressions.ts";
import { conjunctsOf, nodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { isNothing } from "../../trace/contributions/operands.ts";
import type { OpenQuery, Relations } from "../../trace/contributions/relations.ts";
import type { TraceContext } from "../../trace/queries/context.ts";
import {
  blocksOf,
  columnsIn,
  conditionsOf,
  isSum,
  openTables,
  standalone,
  sumsOf,
  tablesOf,
  testsOn,
} from "./clauses.ts";
import type { Block, OpenTables } from "./clauses.ts";
import { nameOfRelation, unlessUntraceable, type Finder, type Finding, type Found } from "./finding.ts";
import { largestIn } from "./joins.ts";
import { nodesUpTo } from "./lists.ts";
import { followNulls, rowsWhere, type RowsWhere, type Values } from "./nulls.ts";
import { choiceIn, syntaxOf } from "./syntax.ts";

/** The first row has no change from the row before, and nobody expects one. */
function isAddition(node: SqlNode): node is Operation {
  if (node.kind !== "operation" || !["+", "-"].includes(node.operator) || node.operands.length !== 2) return false;
  return !nodesOf(node).some((each) => each.kind === "call" && each.over);
}

function isLiteral({ kind }: SqlNode): boolean {
  return kind === "literal";
}

/** The operands whose NULL leaves nothing of the whole, where the whole is an amount still. A ratio is none. */
function amountsOf(node: SqlNode): Expression[] {
  if (node.kind === "parenthesized") return [node.expression];
  if (node.kind === "cast") return [node.operand];
  if (node.kind === "operation") {
    const { operator, operands } = node;
    return (operator === "/" ? isLiteral(operands[1]) : ["+", "-", "*"].includes(operator)) ? operands : [];
  }
  const choice = choiceIn(node);
  if (choice) return [...choice.results, ...(choice.otherwise ? [choice.otherwise] : [])];
  if (node.kind !== "call") return [];
  const [name, [first, ...others]] = [foldName(node.name.value), node.arguments];
  // A 0 in place of a whole difference only hides the loss.
  const hides = ["coalesce", "ifnull"].includes(name) && others.every(isNothing) && nodesOf(first).some(isAddition);
  return hides || ["round", "abs"].includes(name) ? [first] : [];
}

/** A part of an amount, with a test for the rows in which it counts, which a CASE decides. */
interface Part {
  node: SqlNode;
  counts: string;
  isFactor: boolean;
}

/** Each comes before those inside it. */
async function partsOf(
  context: TraceContext,
  node: SqlNode | undefined,
  counts = "true",
  isFactor = false,
): Promise<Part[]> {
  if (!node) return [];
  const parts = [{ node, counts, isFactor }];
  const amounts = amountsOf(node);
  const isProduct = node.kind === "operation" && node.operator === "*" && !amounts.some(isLiteral);
  for (const amount of amounts) {
    const marks = amounts.map((each) => ({ start: each.start, end: each.end, text: String(each === amount) }));
    const own = choiceIn(node) ? `${counts} AND ${await context.text(node, marks)}` : counts;
    parts.push(...(await partsOf(context, amount, own, isFactor || isProduct)));
  }
  return parts;
}

export function addsAbove(analysis: Analysis, id: NodeId): boolean {
  return nodesUpTo(analysis, id).some((node) => node.kind === "cell" && syntaxOf(node).some(isAddition));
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
    const sums = blocksOf(query.root).flatMap((block) => sumsOf(block).map((sum) => ({ block, sum })));
    const findings: Finding[] = [];
    for (const [place, { block, sum }] of sums.entries()) {
      for (const found of (await unlessUntraceable(lostBySum(relations, query, block, sum))) ?? [])
        if (!findings.some(({ message }) => message === found.message))
          findings.push({ ...found, subject: String(place) });
    }
    return findings;
  },
};

/** For each addition, a test for the rows in which it, or one inside it, has a NULL on one side and an amount on the other. */
async function lossTests(context: TraceContext, parts: readonly Part[]): Promise<[Operation, string][]> {
  const tests: [Operation, string][] = [];
  for (const { node, counts, isFactor } of parts) {
    // The 1 of `last - first + 1` is no amount that anybody misses. That of `price * (1 - discount)` stands for one.
    if (!isAddition(node) || (node.operands.some(isLiteral) && !isFactor)) continue;
    const [left, right] = [await standalone(context, node.operands[0]), await standalone(context, node.operands[1])];
    const isOneNull = `(${left} IS NULL) <> (${right} IS NULL)`;
    const test = `(${counts} AND ${isOneNull} AND TRY_CAST(coalesce(${left}, ${right}) AS DOUBLE) <> 0)`;
    const outer = tests.find(([addition]) => nodesOf(addition).includes(node));
    if (outer) outer[1] += ` OR ${test}`;
    else tests.push([node, test]);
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
  const message =
    `${wordsFor(query, addition)} is NULL in ${counted(rows.set.count, "row")} of ${nameOfRelation(rows.of)} ` +
    "where one side is empty, so the total misses the other. Write coalesce(…, 0) around each side.";
  return { message, rows };
}

/** Follows each column that an amount is taken from. */
async function lostAbove(
  relations: Relations,
  { query, parts: tables }: OpenTables,
  behind: RowsWhere,
  parts: readonly Part[],
  starred: readonly ResolvedColumn[] = [],
): Promise<Found | undefined> {
  const named = parts.flatMap(({ node, counts }) => {
    const meaning = node.kind === "column" ? query.context.binder.resolve(node) : undefined;
    return meaning?.kind === "column" ? { ...meaning.column, counts } : [];
  });
  for (const { sources, counts } of [...named, ...starred.map((column) => ({ ...column, counts: "true" }))]) {
    for (const { table, index } of sources) {
      const stored = tables.find(({ leaf }) => leaf === table)?.stored;
      if (!stored) continue;
      const relation = await query.relationOf(stored.relation);
      const found = await lostIn(relations, { relation, column: index, rows: () => behind(stored.rid, counts) });
      if (found) return found;
    }
  }
  return undefined;
}

async function lostBySum(relations: Relations, query: OpenQuery, block: Block, sum: Call): Promise<Found[]> {
  const { context } = query;
  const from = await openTables(query, tablesOf(block));
  const where = await testsOn(context, from.sql, [...conditionsOf(block), ...conjunctsOf(sum.filter)]);
  const parts = await partsOf(context, sum.arguments[0]);
  const findings: Found[] = [];
  for (const [addition, test] of await lossTests(context, parts)) {
    const read = columnsIn(context, addition).flatMap(({ sources }) => sources.map(({ table }) => table));
    const sides = { ...from, parts: from.parts.filter(({ leaf }) => read.includes(leaf)) };
    // The rows of a FULL JOIN are some of each table's.
    let rest = `${from.sql} WHERE ${where} AND (${test})`;
    for (let table = await largestIn(sides, rest); table; table = await largestIn(sides, rest)) {
      const set = await context.store(`SELECT DISTINCT ${table.rid} AS rid FROM ${rest} AND ${table.rid} IS NOT NULL`);
      if (set.count === 0) break;
      findings.push(lossIn(query, addition, { of: table.relation, set }));
      rest += ` AND ${table.rid} IS NULL`;
    }
    if (findings.length > 0) return findings;
  }
  const found = await lostAbove(relations, from, rowsWhere(from, where), parts);
  return found ? [found] : [];
}

/** Follows the NULLs among values that are added up to an addition that made them. */
export function lostIn(relations: Relations, values: Values): Promise<Found | undefined> {
  return followNulls(relations, values, async ({ from, output, relation, column, own, behind, isGrouped }) => {
    const { context } = from.query;
    const parts = await partsOf(context, output.expression);
    for (const [addition, test] of await lossTests(context, parts)) {
      const set = await context.store(await own(test));
      if (set.count > 0) return lossIn(from.query, addition, { of: relation, set, marked: [column] });
    }
    return isGrouped ? undefined : lostAbove(relations, from, behind, parts, output.starred);
  });
}
