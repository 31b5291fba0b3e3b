import { sameName } from "../../../sql/names.ts";
import type { Call, Expression } from "../../../sql/tree/expressions.ts";
import type { Join } from "../../../sql/tree/tables.ts";
import { conjunctsOf, nodesOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { isKey } from "../../follow/queries/no-match.ts";
import { isNothing } from "../../trace/contributions/operands.ts";
import { binds, blocksOf, columnsIn, conditionsOf, isSum, openTables, standalone } from "./clauses.ts";
import { sumsOf, tablesOf, testsOn, type Block, type OpenTables } from "./clauses.ts";
import { unlessUntraceable, type Finder, type Finding, type Found } from "./finding.ts";
import { joinsOf, keySwap, narrowingOf, openKeyedJoin } from "./joins.ts";
import { keyCauses, looksUpAbove, lossByMiss, missIn, nullCauses } from "./missed-lookups.ts";
import type { Inquiry, NullCause } from "./missed-lookups.ts";
import { rowsWhere } from "./nulls.ts";
import { choiceIn, syntaxOf } from "./syntax.ts";
import { unmatched } from "./unmatched.ts";

const DROPPING = ["inner", "semi", "left", "right"];

function mayDropNulls(node: SqlNode): boolean {
  return ["where", "having"].includes(node.kind) || isSum(node);
}

function mayDrop(node: SqlNode): boolean {
  return node.kind === "join" ? DROPPING.includes(node.type) : node.kind === "from" && node.tables.length > 1;
}

/**
 * An inner join loses the rows that a list lacks at once. An outer join keeps them with NULLs, which shows, so its caution
 * is on whatever then drops them for those NULLs.
 */
export const joinDropsRows: Finder = {
  readsAbove: true,
  applies: ({ analysis }, cell) =>
    syntaxOf(cell).some(mayDrop) || (syntaxOf(cell).some(mayDropNulls) && looksUpAbove(analysis, cell.id)),

  async find(relations, result, analysis) {
    const query = await relations.queryOf(result);
    if (!query) return [];
    const inquiry = { relations, analysis, user: result.owner.node.id };
    const findings: Finding[] = [];
    const add = (subject: string, all: Found[] | Found = []): void => {
      for (const found of [all].flat())
        if (!findings.some(({ message }) => message === found.message)) findings.push({ ...found, subject });
    };
    for (const [place, block] of blocksOf(query.root).entries()) {
      const all = await unlessUntraceable(openTables(query, tablesOf(block)));
      if (!all?.sql) continue;
      for (const [at, join] of joinsOf(block).entries())
        add(`${place} join ${at}`, await unlessUntraceable(lostByJoin(inquiry, all, block, join)));
      if (!looksUpAbove(analysis, inquiry.user)) continue;
      add(`${place} filter`, await unlessUntraceable(lostByFilter(inquiry, all, conditionsOf(block))));
      // A statement has a sum for each of its lines, and all lose the same rows.
      const told = new Set<string>();
      for (const sum of sumsOf(block)) {
        const read = [...new Set(columnsIn(query.context, sum).map(({ name }) => name))].join();
        const found = told.has(read) ? undefined : await unlessUntraceable(lostBySum(inquiry, all, block, sum));
        if (found) told.add(read);
        add(`${place} sum`, found);
      }
    }
    return findings;
  },
};

/** What is lost for a NULL that a lookup left. A cell that asks for that NULL has a place for such rows. */
async function lostFor(
  inquiry: Inquiry,
  subject: string,
  from: OpenTables,
  where: string,
  causes: NullCause[],
): Promise<Found | undefined> {
  const asked = nodesOf(from.query.root).flatMap((node) => {
    const tested = node.kind === "operation" && node.operator === "is null" ? node.operands[0] : undefined;
    return tested?.kind === "column" ? tested.parts.slice(-1) : [];
  });
  for (const cause of causes) {
    const miss = await missIn(inquiry, from, rowsWhere(from, where), [cause]);
    const names = [cause.column, ...(miss?.list.columns ?? [])];
    if (miss && !asked.some(({ value }) => names.some(({ name }) => sameName(name, value))))
      return lossByMiss(inquiry, subject, cause.column.name, miss);
  }
  return undefined;
}

async function lostByJoin(inquiry: Inquiry, all: OpenTables, block: Block, join: Join): Promise<Found[]> {
  const { analysis, user } = inquiry;
  const open = DROPPING.includes(join.type) && (await openKeyedJoin(all, join));
  if (!open) return [];
  const { left, right } = open;
  const dropping = [...(join.type === "left" ? [] : [left]), ...(join.type === "right" ? [] : [right])];
  const findings: Found[] = [];
  for (const rows of dropping) {
    const list = rows === left ? right : left;
    const tests = (): Promise<string> =>
      testsOn(all.query.context, rows.sql, narrowingOf(all.query, block, join), keySwap(rows, list));
    const keyless =
      looksUpAbove(analysis, user) && (await lostFor(inquiry, "The join", rows, await tests(), keyCauses(rows, "key")));
    const lookup = { analysis, all, block, join, on: open.on, rows, list };
    const lacking = join.type !== "semi" && (await unmatched(lookup, Boolean(keyless)));
    for (const found of [keyless, lacking]) if (found) findings.push(found);
  }
  return findings;
}

/** The rows that fail conditions only for a NULL that a lookup left. `where` must hold besides. */
async function lostByFilter(
  inquiry: Inquiry,
  all: OpenTables,
  conditions: readonly Expression[],
  subject = "The filter",
  where = "true",
): Promise<Found | undefined> {
  const { context } = all.query;
  const causes: NullCause[] = [];
  const tests = [where];
  for (const condition of conditions) {
    const own: NullCause[] = [];
    // In a correlated subquery, only one side of an equality is a value of these rows.
    for (const part of condition.kind === "operation" && isKey(condition) ? condition.operands : [condition])
      if (await binds(context, `${all.sql} WHERE ${await standalone(context, part)} IS NULL`))
        own.push(...(await nullCauses(context, part, "key")));
    const isUndecided = (await lostFor(inquiry, subject, all, where, own)) !== undefined;
    if (isUndecided) causes.push(...own);
    tests.push(`(${await testsOn(context, all.sql, [condition])})${isUndecided ? " IS NOT FALSE" : ""}`);
  }
  return lostFor(inquiry, subject, all, tests.join(" AND "), causes);
}

async function lostBySum(inquiry: Inquiry, all: OpenTables, block: Block, sum: Call): Promise<Found | undefined> {
  const { context } = all.query;
  const [amount] = sum.arguments;
  const where = await testsOn(context, all.sql, conditionsOf(block));
  const filters = conjunctsOf(sum.filter);
  let found = await lostByFilter(inquiry, all, filters, "The sum", where);
  const taken = `${where} AND ${await testsOn(context, all.sql, filters)}`;
  for (const node of ownNodesOf(amount)) {
    const choice = choiceIn(node);
    if (found || !choice || (choice.otherwise && !isNothing(choice.otherwise))) continue;
    const isEmpty = `${taken} AND coalesce(${await standalone(context, node)}, 0) = 0`;
    for (const test of choice.tests) found ??= await lostByFilter(inquiry, all, conjunctsOf(test), "The sum", isEmpty);
  }
  return found ?? lostFor(inquiry, "The sum", all, taken, await nullCauses(context, amount, "amount"));
}
