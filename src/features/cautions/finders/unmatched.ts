import type { Analysis } from "../../../model/freshness/freshness.ts";
import { isNumericType, isTimeType } from "../../../model/table.ts";
import { counted } from "../../../model/wording.ts";
import { outputsOf } from "../../../sql/binder/outputs.ts";
import { contains } from "../../../sql/tokens.ts";
import type { Join } from "../../../sql/tree/tables.ts";
import { binds, columnsIn, sumsOf, testsOn, valuesOf, type Block, type OpenTables } from "./clauses.ts";
import { nameOfRelation, unlessUntraceable, type Found } from "./finding.ts";
import { conditionsAround, hasKey, isIn, joinsIn, keySwap, narrowingOf, readsOnly } from "./joins.ts";
import type { Key, Side } from "./joins.ts";
import { areWhole, coversMost, enclosed, hasAmounts, hasKeysSql, homeOf } from "./lists.ts";
import { isByDocument, isToldByCheck, mostRowsUpTo, namesPeriod, pairingOf, picksLines } from "./lists.ts";
import { outerFilterOn } from "./outer-filter.ts";

/** A join, with one side taken for the rows and the other for the list in which they are looked up. */
interface Lookup {
  analysis: Analysis;
  all: OpenTables;
  block: Block;
  join: Join;
  on: string;
  rows: Side;
  list: Side;
}

const isTime = ({ columns }: Key): boolean => columns.some(({ type = "" }) => isTimeType(type));
const isPeriod = (key: Key): boolean => isTime(key) || key.columns.some(({ name }) => namesPeriod(name));

/** Whether the SELECT has one of these operators between a number of each side. */
function combines({ all: { query }, block, join }: Lookup, operators: string[]): boolean {
  return valuesOf(block).some((node) => {
    if (node.kind !== "operation" || !operators.includes(node.operator) || node.operands.length !== 2) return false;
    const numbers = node.operands.map((operand) =>
      columnsIn(query.context, operand).filter(({ type = "" }) => isNumericType(type)),
    );
    const has = (at: number, table: Join["left"]): boolean => numbers[at].some((column) => isIn(table, column));
    return (has(0, join.left) && has(1, join.right)) || (has(1, join.left) && has(0, join.right));
  });
}

/** Whether the query reads more of the list than its keys. */
async function takesFrom({ all, block, list }: Lookup): Promise<boolean> {
  if (block.kind === "pivot") return true;
  const { context } = all.query;
  const starred = (await outputsOf(context.binder, block)).flatMap((output) => output.starred);
  const namesakes = joinsIn(all.tables).flatMap((join) => context.binder.keysOf(join));
  return [...starred, ...namesakes, ...columnsIn(context, block)]
    .flatMap(({ sources }) => sources)
    .some((source) => contains(list.tables[0], source.table) && !hasKey(list, source));
}

/** The rows with no match that the SELECT would have kept. It completes "FROM", and ends in a condition. */
async function missingSql(lookup: Lookup): Promise<string> {
  const { all, block, join, on, rows, list } = lookup;
  const { context } = all.query;
  let from = `${rows.sql} ANTI JOIN ${enclosed(list)} ON ${on}`;
  const conditions = narrowingOf(all.query, block, join);
  for (const later of joinsIn(all.tables).reverse()) {
    if (!contains(later.left, join) || ["right", "full", "positional"].includes(later.type)) continue;
    // A row that another list lacks as well is missing all the same.
    const isList = await areWhole(
      lookup.analysis,
      all.query,
      all.parts.filter(({ leaf }) => contains(later.right, leaf)),
    );
    const type = `${later.isNatural ? "NATURAL " : ""}${later.type === "inner" && isList ? "left" : later.type}`;
    const tail = await context.text({ ...later, start: later.right.start, left: later.right }, all.edits);
    if (await binds(context, `${from} ${type} JOIN ${tail}`)) from += ` ${type} JOIN ${tail}`;
  }
  for (const table of all.tables.filter((each) => !contains(each, join.left) && !contains(each, join.right))) {
    const wider = `${from}, ${await context.text(table, all.edits)}`;
    if (await binds(context, wider)) from = wider;
  }
  const swap = keySwap(rows, list);
  const outer = (await unlessUntraceable(outerFilterOn(all, block, from, swap))) ?? "true";
  return `${from} WHERE ${await testsOn(context, from, conditions, swap)} AND ${outer}`;
}

/** Where a list is looked up, a test for the rows that it should have had. */
async function expectedOfList(lookup: Lookup, used: number): Promise<string | undefined> {
  const { analysis, all, block, join, on, rows, list } = lookup;
  const { context } = all.query;
  // A join that takes nothing from the list is a filter, though a total may still be meant to have every row.
  const takes = await takesFrom(lookup);
  if (!takes && (sumsOf(block).length === 0 || list.relation.columns.length <= list.keys.length)) return undefined;
  const isFactor = combines(lookup, ["*", "/"]);
  const size = await context.count(list.relation.table);
  const isAll = await areWhole(analysis, all.query, list.parts);
  // A month's rates are picked from those of many months, and no row is meant to go without one.
  if (!isAll && !(isFactor && size * 2 <= mostRowsUpTo(analysis, await homeOf(all.query, list.relation))))
    return undefined;
  const maySingleOut = !isFactor && !hasAmounts(list.relation) && used * 2 > size;
  const mayFilter = join.type !== "inner" || !takes || !isAll || maySingleOut;
  if (mayFilter && !(await coversMost(rows, list, on))) return undefined;
  if (!isFactor && list.keys.every(isTime)) {
    // A calendar starts where the analysis does, but may have been outrun.
    const isCut = conditionsAround(block, join).some((test) => readsOnly(all.query, list.tables[0], test));
    return isCut ? undefined : `${rows.keys[0].sql} >= (SELECT min(${list.keys[0].sql}) FROM ${list.sql})`;
  }
  // A key that most rows go without, such as a project, is an optional one.
  const keyed = await context.count(`${rows.sql} WHERE ${hasKeysSql(rows)}`);
  return keyed > 0 && keyed * 2 <= (await context.count(rows.sql)) ? hasKeysSql(rows) : "true";
}

/** The same where two tables are set against each other, as actual and budget are. That is for the periods that both have. */
async function expectedOfOther(lookup: Lookup): Promise<string | undefined> {
  const { analysis, all, block, join, on, rows, list } = lookup;
  if (isByDocument(rows) || isByDocument(list)) return undefined;
  // Some lines, such as the costs, may be chosen on the other side alone.
  const isChosen = conditionsAround(block, join)
    .flatMap((test) => columnsIn(all.query.context, test))
    .filter((column) => isIn(list.tables[0], column) && !namesPeriod(column.name))
    .some(({ sources }) => !sources.some((source) => hasKey(list, source)));
  if (isChosen || !(await areWhole(analysis, all.query, list.parts, picksLines))) return undefined;
  const tests = rows.keys.flatMap((key, at) =>
    isPeriod(key) ? `${key.sql} IN (SELECT ${list.keys[at].sql} FROM ${list.sql})` : [],
  );
  const shared = ["true", ...tests].join(" AND ");
  return (await coversMost(rows, list, on, shared)) ? shared : undefined;
}

function remedyFor(lookup: Lookup, list: string, them: string): string {
  const { join, rows } = lookup;
  const type = join.type !== "inner" ? "FULL" : rows.tables[0] === join.left ? "LEFT" : "RIGHT";
  // A row that is kept without its rate is lost all the same.
  return `Add what is missing to ${list}${combines(lookup, ["*", "/"]) ? "" : `, or keep ${them} with ${type} JOIN`}.`;
}

/**
 * A join is also a way to filter, so this is only about one that looks rows up in a list, or that subtracts one table's
 * amounts from another's. With `keyedOnly`, the rows with no key have a caution already.
 */
export async function unmatched(lookup: Lookup, keyedOnly: boolean): Promise<Found | undefined> {
  const { analysis, all, block, join, on, rows, list } = lookup;
  const { context, owner } = all.query;
  // An outer join is meant to drop what its list has to spare, but not amounts that it hangs on lines, or subtracts.
  const hangsAmounts = hasAmounts(rows.relation) && !hasAmounts(list.relation) && !combines(lookup, ["*", "/"]);
  const [mayLookUp, subtracts] = [join.type === "inner" || hangsAmounts, combines(lookup, ["-"])];
  if (!mayLookUp && !subtracts) return undefined;
  const joined = (type: string): string => `${rows.sql} ${type} JOIN ${enclosed(list)} ON ${on}`;
  if ((await context.count(`(SELECT 1 FROM ${joined("ANTI")} LIMIT 1)`)) === 0) return undefined;
  const home = await homeOf(all.query, list.relation);
  if (home === (await homeOf(all.query, rows.relation)) || isToldByCheck(analysis, owner.node.id, home))
    return undefined;
  const narrowing = await testsOn(context, joined("INNER"), conditionsAround(block, join));
  const { isLookup, isOneToOne, used } = await pairingOf(rows, list, on, narrowing);
  const isSetAgainst = isOneToOne && subtracts;
  const expected = isSetAgainst
    ? await expectedOfOther(lookup)
    : mayLookUp && isLookup && (await expectedOfList(lookup, used));
  if (!expected) return undefined;
  const missing = `${await missingSql(lookup)} AND ${expected} AND ${keyedOnly ? hasKeysSql(rows) : "true"}`;
  const set = await context.store(`SELECT DISTINCT ${rows.rid} AS rid FROM ${missing} AND ${rows.rid} IS NOT NULL`);
  if (set.count === 0) return undefined;
  const [them, lacking] = [set.count > 1 ? "them" : "it", nameOfRelation(home)];
  const remedy = isSetAgainst
    ? `Keep ${them} with FULL JOIN, and write coalesce(…, 0) around each amount.`
    : remedyFor(lookup, lacking, them);
  const loss = `${counted(set.count, "row")} of ${nameOfRelation(rows.relation)} with no match in ${lacking}`;
  return { message: `The join leaves out ${loss}. ${remedy}`, rows: { of: rows.relation, set } };
}
