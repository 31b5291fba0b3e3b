import { tableInfo } from "../../../core/open-table.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isTableNode } from "../../../model/kinds.ts";
import { wordsOf } from "../../../model/labels.ts";
import { originOf } from "../../../model/origins.ts";
import { getNode, type Node, type NodeId } from "../../../model/workspace.ts";
import type { ColumnDefinition } from "../../../sql/binder/columns.ts";
import { conjunctsOf, nodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import type { OpenQuery, Relation } from "../../trace/contributions/relations.ts";
import type { StoredItem } from "../../trace/queries/block.ts";
import { isSum } from "./clauses.ts";
import { knownToLack } from "./finding.ts";
import type { Side } from "./joins.ts";
import { syntaxOf } from "./syntax.ts";

const DOCUMENT = /^(invoice|order|doc|document|entry|journal|voucher|ref|reference|transaction|payment)$/;

const PERIOD = /(^|[_ ])(date|day|week|month|period|quarter|year|fy)($|[_ ])/i;

export function namesPeriod(name: string): boolean {
  return PERIOD.test(name);
}

export function nodesUpTo({ graph, workspace }: Analysis, id: NodeId): Node[] {
  return [...upstream(graph, id)].map((each) => getNode(workspace, each));
}

/** Whether it leaves keys out on purpose, or makes totals. Dropping blank rows and repeats does neither. */
function picks(node: SqlNode): boolean {
  switch (node.kind) {
    case "where":
      return conjunctsOf(node.expression).some((test) => test.kind !== "operation" || test.operator !== "is not null");
    case "qualify":
      return !nodesOf(node).some((each) => each.kind === "window" && each.partitionBy.length > 0);
    case "join":
      return node.type !== "left" && node.type !== "full";
    case "set-operation":
      return node.operator !== "union";
    default:
      return ["having", "limit", "sample", "pivot", "function-table"].includes(node.kind) || isSum(node);
  }
}

/** The same for a table of amounts, which has all its lines still when it is cut to a period, or summed. */
export function picksLines(node: SqlNode): boolean {
  const isOfPeriod = (each: SqlNode): boolean =>
    each.kind !== "column" || namesPeriod(each.parts[each.parts.length - 1].value);
  return picks(node) && !isSum(node) && !(node.kind === "where" && nodesOf(node).every(isOfPeriod));
}

/** The sources, cells and CTEs that a CTE or subquery names. */
async function tablesIn(query: OpenQuery, { definition }: Relation): Promise<Relation[]> {
  const tables: Relation[] = [];
  // A recursive one names itself.
  for (const table of definition?.kind === "cte" ? [] : nodesOf(definition))
    if (table.kind === "named-table") tables.push(await query.relationOf(await query.context.relationOf(table)));
  return tables;
}

/** Whether no SQL has picked among the keys of a table, so that it is meant to have them all. */
export async function isWhole(
  analysis: Analysis,
  query: OpenQuery,
  relation: Relation,
  isPick = picks,
): Promise<boolean> {
  if (!relation.isPart) {
    const tables = nodesUpTo(analysis, relation.owner.node.id).filter(isTableNode);
    const keepsRows = new Set(tables.map((node) => tableInfo(analysis, node).rowCount)).size === 1;
    return keepsRows || !tables.some((node) => node.kind === "cell" && syntaxOf(node).some(isPick));
  }
  if (relation.definition?.kind === "cte" || nodesOf(relation.definition).some(isPick)) return false;
  for (const table of await tablesIn(query, relation))
    if (!(await isWhole(analysis, query, table, isPick))) return false;
  return true;
}

export async function areWhole(
  analysis: Analysis,
  query: OpenQuery,
  parts: readonly StoredItem[],
  isPick = picks,
): Promise<boolean> {
  for (const { stored } of parts)
    if (!stored || !(await isWhole(analysis, query, await query.relationOf(stored.relation), isPick))) return false;
  return true;
}

export function mostRowsUpTo(analysis: Analysis, { owner }: Relation): number {
  const tables = nodesUpTo(analysis, owner.node.id).filter(isTableNode);
  return Math.max(...tables.map((node) => tableInfo(analysis, node).rowCount));
}

/** Where a person would add to a list: for a CTE or subquery that reads one table, in that table. */
export async function homeOf(query: OpenQuery, list: Relation): Promise<Relation> {
  const tables = await tablesIn(query, list);
  return tables.length === 1 ? homeOf(query, tables[0]) : list;
}

/** Whether a failed check at or above a node tells of what the list lacks. */
export function isToldByCheck(analysis: Analysis, id: NodeId, list: Relation): boolean {
  const lacking = nodesUpTo(analysis, id).flatMap((node) => knownToLack(analysis, node));
  return !list.isPart && nodesUpTo(analysis, list.owner.node.id).some((node) => lacking.includes(node.id));
}

export function isAmount({ type = "" }: ColumnDefinition): boolean {
  return /^(DECIMAL|DOUBLE)/.test(type);
}

export function hasAmounts({ columns }: Relation): boolean {
  return columns.some(isAmount);
}

/** What is noted of single documents, as an approval or a payment is, is not there for each. */
export function isByDocument({ keys }: Side): boolean {
  const words = keys.flatMap(({ columns }) => columns.flatMap(({ name }) => wordsOf(name)));
  return words.some((word) => DOCUMENT.test(word)) && !words.includes("type");
}

/** Where rows pair one to one, as with a trial balance, only what the tables hold tells which one is the list. */
function isListFor(list: Side, rows: Side): boolean {
  if (isByDocument(list)) return false;
  const { relation } = list;
  const { node } = relation.owner;
  return (node.kind === "source" && originOf(node) === "typed") || (hasAmounts(rows.relation) && !hasAmounts(relation));
}

export interface Pairing {
  /** Whether each row finds one row of the list at most, and is looked up in it. */
  isLookup: boolean;
  isOneToOne: boolean;
  /** How many of the list's rows are matched. */
  used: number;
}

/** `narrowing` may choose among a key's several rows, as `kind = 'average'` does among rates. */
export async function pairingOf(rows: Side, list: Side, on: string, narrowing = "true"): Promise<Pairing> {
  const count = async (where: string): Promise<number[]> => {
    const [counts] = await rows.query.context.query(
      `SELECT count(DISTINCT (${rows.rid}, ${list.rid})), count(DISTINCT ${rows.rid}), count(DISTINCT ${list.rid})
       FROM ${rows.sql} JOIN ${enclosed(list)} ON ${on} WHERE ${where}`,
    );
    return counts.map(Number);
  };
  const all = await count("true");
  const [pairs, matched, used] = all[0] > all[1] && narrowing !== "true" ? await count(narrowing) : all;
  const isOneToOne = pairs === matched && used === matched;
  return { isLookup: pairs === matched && (used < matched || isListFor(list, rows)), isOneToOne, used };
}

/** For the right of a JOIN. */
export function enclosed({ tables: [table], sql }: Side): string {
  return table.kind === "join" ? `(${sql})` : sql;
}

export function hasKeysSql({ keys }: Side): string {
  return keys.map(({ sql }) => `${sql} IS NOT NULL`).join(" AND ");
}

/** Whether the list has half of the keys or more. One with fewer singles some out, as a watch list does. */
export async function coversMost(rows: Side, list: Side, on: string, where = "true"): Promise<boolean> {
  const keys = (type: string): string =>
    `(SELECT count(DISTINCT (0, ${rows.keys.map(({ sql }) => sql)})) FROM ${rows.sql}
      ${type} JOIN ${enclosed(list)} ON ${on} WHERE ${hasKeysSql(rows)} AND ${where})`;
  return (await rows.query.context.count(`(SELECT 1 WHERE ${keys("SEMI")} >= ${keys("ANTI")})`)) > 0;
}
