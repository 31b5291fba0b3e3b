import { tableInfo } from "../../../core/open-table.ts";
import { isObjection } from "../../../engine/errors.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isTableNode } from "../../../model/kinds.ts";
import { originOf } from "../../../model/origins.ts";
import { counted } from "../../../model/wording.ts";
import { getNode, type Node } from "../../../model/workspace.ts";
import { quoteName } from "../../../sql/names.ts";
import type { Select } from "../../../sql/tree/queries.ts";
import type { Join, Table } from "../../../sql/tree/tables.ts";
import { conjunctsOf, nodesOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { isKey } from "../../follow/queries/no-match.ts";
import { causeOf, type OpenQuery, type Relation } from "../../trace/contributions/relations.ts";
import { openFrom } from "../../trace/queries/block.ts";
import { knownToLack, nameOfRelation, type Finder, type Finding } from "./finding.ts";
import { syntaxOf } from "./syntax.ts";

/** One side of a join, shown by the rows of its largest table. */
interface Side {
  sql: string;
  relation: Relation;
  rid: string;
}

function isInner(node: SqlNode): node is Join {
  return node.kind === "join" && node.type === "inner" && !node.isAsof;
}

/** A join is also a way to filter, so this is only about one that looks rows up in a whole list, such as a mapping. */
export const joinDropsRows: Finder = {
  readsAbove: true,
  applies: (_, cell) => syntaxOf(cell).some(isInner),

  async find(relations, result, analysis) {
    const query = await relations.queryOf(result);
    if (!query) return [];
    const joins = nodesOf(query.root)
      .filter((node) => node.kind === "select")
      .flatMap((select) => ownNodesOf(select.from).flatMap((node) => (isInner(node) ? [{ select, join: node }] : [])));
    const findings: Finding[] = [];
    for (const [place, { select, join }] of joins.entries()) {
      const found = await unmatched(query, analysis, select, join).catch((error: unknown) => void causeOf(error));
      if (found) findings.push({ ...found, subject: String(place) });
    }
    return findings;
  },
};

function nodesUpTo({ graph, workspace }: Analysis, { owner }: Relation): Node[] {
  return [...upstream(graph, owner.node.id)].map((id) => getNode(workspace, id));
}

/** Whether a table has one row for each of a source's, so that no SQL has picked among them. */
function isWhole(analysis: Analysis, relation: Relation): boolean {
  const tables = nodesUpTo(analysis, relation).filter(isTableNode);
  return !relation.isPart && new Set(tables.map((node) => tableInfo(analysis, node).rowCount)).size === 1;
}

function isToldByCheck(analysis: Analysis, rows: Relation, list: Relation): boolean {
  const lacking = nodesUpTo(analysis, rows).flatMap((node) => knownToLack(analysis, node));
  return nodesUpTo(analysis, list).some(({ id }) => lacking.includes(id));
}

/** Where rows pair one to one, as with a trial balance, only what the tables hold tells which one is the list. */
function isListFor({ owner: { node }, columns }: Relation, rows: Relation): boolean {
  const hasAmounts = (all: Relation["columns"]): boolean => all.some(({ type }) => /^(DECIMAL|DOUBLE)/.test(type));
  return (node.kind === "source" && originOf(node) === "typed") || (hasAmounts(rows.columns) && !hasAmounts(columns));
}

async function sideOf(query: OpenQuery, table: Table): Promise<Side | undefined> {
  const { context } = query;
  const { parts, edits } = await openFrom(context, [table]);
  const sql = await context.text(table, edits);
  let [side, most]: [Side | undefined, number] = [undefined, -1];
  for (const { stored, decides } of parts) {
    if (!stored || decides) continue;
    const count = await context.count(stored.relation.table);
    if (count > most)
      [side, most] = [{ sql, relation: await query.relationOf(stored.relation), rid: stored.rid }, count];
  }
  return side;
}

/** The other conditions narrow the pairs on purpose. */
async function keysOf({ context }: OpenQuery, { on, using }: Join): Promise<string | undefined> {
  if (using) return `USING (${using.map(({ value }) => quoteName(value)).join(", ")})`;
  const keys: string[] = [];
  for (const key of conjunctsOf(on).filter(isKey)) keys.push(`(${await context.text(key)})`);
  return keys.length > 0 ? `ON ${keys.join(" AND ")}` : undefined;
}

/** The conditions that test one side alone. What fails them is not missed. */
async function filtersOf({ context }: OpenQuery, select: Select, join: Join, side: Side): Promise<string> {
  const filters = ["true"];
  for (const condition of [...conjunctsOf(join.on), ...conjunctsOf(select.where?.expression)]) {
    const text = `(${await context.text(condition)})`;
    try {
      await context.describe(`SELECT 1 FROM ${side.sql} WHERE ${text}`);
      filters.push(text);
    } catch (error) {
      if (!isObjection(error)) throw error;
    }
  }
  return filters.join(" AND ");
}

async function unmatched(
  query: OpenQuery,
  analysis: Analysis,
  select: Select,
  join: Join,
): Promise<Omit<Finding, "subject"> | undefined> {
  const { context } = query;
  const keys = join.isNatural ? "" : await keysOf(query, join);
  const [left, right] = [await sideOf(query, join.left), await sideOf(query, join.right)];
  if (keys === undefined || !left || !right) return undefined;
  for (const [rows, list, table] of [
    [left, right, join.right],
    [right, left, join.left],
  ] as const) {
    // A list of nothing but keys has nothing to look up, and so is a filter.
    if (table.kind !== "named-table" || list.relation.columns.length < 2 || !isWhole(analysis, list.relation)) continue;
    if (isToldByCheck(analysis, rows.relation, list.relation)) continue;
    const joined = (type: string): string =>
      `${rows.sql} ${join.isNatural ? "NATURAL " : ""}${type} JOIN ${list.sql} ${keys}`;
    const filters = await filtersOf(query, select, join, rows);
    const set = await context.store(`SELECT DISTINCT ${rows.rid} AS rid FROM ${joined("ANTI")} WHERE ${filters}`);
    if (set.count === 0) continue;
    const [counts] = await context.query(
      `SELECT count(DISTINCT (${rows.rid}, ${list.rid})), count(DISTINCT ${rows.rid}), count(DISTINCT ${list.rid})
       FROM ${joined("INNER")}`,
    );
    const [pairs, matched, used] = counts.map(Number);
    if (pairs > matched || (used === matched && !isListFor(list.relation, rows.relation))) continue;
    const [them, lacking] = [set.count > 1 ? "them" : "it", nameOfRelation(list.relation)];
    const message =
      `The join leaves out ${counted(set.count, "row")} of ${nameOfRelation(rows.relation)} with no match in ${lacking}. ` +
      `Add what is missing to ${lacking}, or keep ${them} with ${rows === left ? "LEFT" : "RIGHT"} JOIN.`;
    return { message, rows: { of: rows.relation, set } };
  }
  return undefined;
}
