import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { counted } from "../../../model/wording.ts";
import type { NodeId } from "../../../model/workspace.ts";
import type { ResolvedColumn } from "../../../sql/binder/columns.ts";
import type { Join } from "../../../sql/tree/tables.ts";
import { childrenOf, conjunctsOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { isAtom } from "../../trace/contributions/operands.ts";
import type { Relation, Relations } from "../../trace/contributions/relations.ts";
import type { TraceContext } from "../../trace/queries/context.ts";
import { columnsIn, standalone, testsOn, type OpenTables } from "./clauses.ts";
import { nameOfRelation, type Found } from "./finding.ts";
import { hasKey, joinsIn, openKeyedJoin, type Side } from "./joins.ts";
import { coversMost, hasKeysSql, homeOf, isAmount, isToldByCheck, isWhole, nodesUpTo, pairingOf } from "./lists.ts";
import { followNulls, type RowsWhere, type Values } from "./nulls.ts";
import { syntaxOf } from "./syntax.ts";

/** `user` is the node that loses the rows. */
export interface Inquiry {
  relations: Relations;
  analysis: Analysis;
  user: NodeId;
}

/**
 * What a NULL does. As a "key" it loses its row, and as a "factor" the amount that it multiplies. As an "amount" it
 * loses nothing, unless it came of a factor.
 */
export type Role = "key" | "factor" | "amount";

/** A column whose NULL makes some expression NULL, in the rows that pass `test`. */
export interface NullCause {
  column: ResolvedColumn;
  test: string;
  role: Role;
}

/** The rows for which an outer join found nothing in a list. */
export interface Miss {
  of: Relation;
  set: RowSet;
  list: Relation;
  joiner: NodeId;
}

function isOuter(node: SqlNode): node is Join {
  return node.kind === "join" && ["left", "right", "full"].includes(node.type);
}

export function looksUpAbove(analysis: Analysis, id: NodeId): boolean {
  return nodesUpTo(analysis, id).some((node) => node.kind === "cell" && syntaxOf(node).some(isOuter));
}

/** Each test asks that all on the way down to its column is NULL, which rules out whatever replaces one. */
export async function nullCauses(
  context: TraceContext,
  node: SqlNode,
  role: Role,
  test = "true",
): Promise<NullCause[]> {
  const meaning = node.kind === "column" ? context.binder.resolve(node) : undefined;
  if (meaning?.kind === "alias") return nullCauses(context, meaning.item.expression, role, test);
  if (columnsIn(context, node).length === 0 || (isAtom(node) && !meaning)) return [];
  const isValue = !["branch", "row", "list", "named-argument"].includes(node.kind);
  const own = isValue ? `${test} AND ${await standalone(context, node)} IS NULL` : test;
  if (meaning) return [{ column: meaning.column, test: own, role }];
  const children = childrenOf(node);
  const isProduct = role === "amount" && node.kind === "operation" && ["*", "/"].includes(node.operator);
  const causes: NullCause[] = [];
  for (const child of children) {
    const other = isProduct
      ? children.find((each) => each !== child && columnsIn(context, each).length > 0)
      : undefined;
    const hasAmount = other && `${own} AND TRY_CAST(${await standalone(context, other)} AS DOUBLE) <> 0`;
    causes.push(...(await nullCauses(context, child, other ? "factor" : role, hasAmount ?? own)));
  }
  return causes;
}

export function keyCauses({ keys }: Side, role: Role, test = "true"): NullCause[] {
  return keys.flatMap(({ sql, columns }) =>
    columns.map((column) => ({ column, role, test: `${test} AND ${sql} IS NULL` })),
  );
}

/** Whether each row is meant to find this column in the list. Most go without an optional one, such as a flag. */
async function isOwed(analysis: Analysis, { query, relation }: Side, column: number, role: Role): Promise<boolean> {
  const filled = await query.context.count(`${relation.table} WHERE ${columnAt(column)} IS NOT NULL`);
  if (filled * 2 <= (await query.context.count(relation.table))) return false;
  return role === "factor" || (!isAmount(relation.columns[column]) && (await isWhole(analysis, query, relation)));
}

async function missOfJoin(
  inquiry: Inquiry,
  from: OpenTables,
  behind: RowsWhere,
  { test, role }: NullCause,
  { table, index }: ResolvedColumn["sources"][number],
): Promise<Miss | undefined> {
  const join = joinsIn(from.tables)
    .filter(isOuter)
    .find(({ type, left, right }) => (right === table && type !== "right") || (left === table && type !== "left"));
  const open = join && role !== "amount" ? await openKeyedJoin(from, join) : undefined;
  if (!open) return undefined;
  const { context, owner } = from.query;
  const [rows, list] = join?.right === table ? [open.left, open.right] : [open.right, open.left];
  const hasNoMatch = `${test} AND ${list.rid} IS NULL`;
  // A row with no key, such as one that belongs to no project, asks nothing of the list.
  const lacking = `${rows.sql} ANTI JOIN ${list.sql} ON ${open.on} WHERE ${hasKeysSql(rows)}`;
  const home = await homeOf(from.query, list.relation);
  const narrowing = (): Promise<string> => testsOn(context, `${rows.sql}, ${list.sql}`, conjunctsOf(join?.on));
  const isMissed =
    !hasKey(list, { table, index }) &&
    (await context.count(`(SELECT 1 FROM ${lacking} LIMIT 1)`)) > 0 &&
    !isToldByCheck(inquiry.analysis, inquiry.user, home) &&
    (await isOwed(inquiry.analysis, list, index, role)) &&
    (await pairingOf(rows, list, open.on, await narrowing())).isLookup &&
    (await coversMost(rows, list, open.on));
  if (isMissed) {
    const taken = await behind(rows.rid, hasNoMatch);
    const set = await context.store(`SELECT DISTINCT ${rows.rid} AS rid FROM ${lacking} AND ${rows.rid} IN (${taken})`);
    if (set.count > 0) return { of: rows.relation, set, list: home, joiner: owner.node.id };
  }
  // Its key may have been looked up in turn.
  return missIn(inquiry, rows, behind, keyCauses(rows, role, hasNoMatch));
}

/** The first lookup, in this FROM clause or above it, whose lack of a match is behind one of the NULLs. */
export async function missIn(
  inquiry: Inquiry,
  from: OpenTables,
  behind: RowsWhere,
  causes: readonly NullCause[],
): Promise<Miss | undefined> {
  for (const cause of causes) {
    for (const source of cause.column.sources) {
      const stored = from.parts.find(({ leaf }) => leaf === source.table)?.stored;
      if (!stored) continue;
      const relation = await from.query.relationOf(stored.relation);
      const values = { relation, column: source.index, rows: () => behind(stored.rid, cause.test) };
      const miss =
        (await missOfJoin(inquiry, from, behind, cause, source)) ?? (await missAbove(inquiry, values, cause.role));
      if (miss) return miss;
    }
  }
  return undefined;
}

export function missAbove(inquiry: Inquiry, values: Values, role: Role): Promise<Miss | undefined> {
  return followNulls(inquiry.relations, values, async ({ from, output: { expression, starred }, behind }) => {
    const made = expression ?? starred[0].replacement;
    const causes = made
      ? await nullCauses(from.query.context, made, role)
      : [{ column: starred[0], test: "true", role }];
    return missIn(inquiry, from, behind, causes);
  });
}

/** `subject` starts the sentence, and `column` is the one that is NULL. */
export function lossByMiss({ user }: Inquiry, subject: string, column: string, miss: Miss): Found {
  const { of, set, joiner } = miss;
  const list = nameOfRelation(miss.list);
  const message =
    `${subject} leaves out ${counted(set.count, "row")} of ${nameOfRelation(of)} with no match in ${list}, ` +
    `since ${set.count > 1 ? "their" : "its"} ${column} is NULL. Add what is missing to ${list}.`;
  return { message, rows: { of, set }, cause: joiner === user ? undefined : joiner };
}
