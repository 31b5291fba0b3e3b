import type { ColumnBinding, ResolvedColumn } from "../../../sql/binder/columns.ts";
import { quoteName } from "../../../sql/names.ts";
import { contains } from "../../../sql/tokens.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import type { Join, Table } from "../../../sql/tree/tables.ts";
import { conjunctsOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import type { OpenQuery, Relation } from "../../trace/contributions/relations.ts";
import type { StoredItem } from "../../trace/queries/block.ts";
import { columnsIn, conditionsOf, openTables, standalone, tablesOf, type Block, type OpenTables } from "./clauses.ts";

/** What one side puts into one comparison of a join. */
export interface Key {
  sql: string;
  columns: ResolvedColumn[];
  /** Whether it is just a column that must equal the other side's. */
  isPlain: boolean;
}

/** One side of a join, shown by the table that has the most rows in it. Its `keys` pair with the other side's. */
export interface Side extends OpenTables {
  relation: Relation;
  rid: string;
  keys: Key[];
}

export interface OpenJoin {
  left: Side;
  right: Side;
  /** The comparisons of the keys. The other conditions narrow the pairs on purpose. */
  on: string;
}

export function joinsIn(tables: readonly Table[]): Join[] {
  return tables.flatMap(ownNodesOf).filter((node): node is Join => node.kind === "join" && !node.isAsof);
}

/** With the inner joins that commas and a WHERE make. */
export function joinsOf(block: Block): Join[] {
  const [tables, where] = [tablesOf(block), block.kind === "select" ? block.where : undefined];
  const implied = tables.flatMap((right, at) =>
    tables.slice(0, where ? at : 0).map((left): Join => {
      const span = { start: left.start, end: right.end };
      return {
        kind: "join",
        ...span,
        type: "inner",
        isNatural: false,
        isAsof: false,
        left,
        right,
        on: where?.expression,
      };
    }),
  );
  return [...joinsIn(tables), ...implied];
}

export function conditionsAround(block: Block, join: Join): Expression[] {
  return [...new Set([...conjunctsOf(join.on), ...conditionsOf(block)])];
}

/** Those that compare no keys. With `keySwap`, these would compare a key with itself, which a NULL fails. */
export function narrowingOf(query: OpenQuery, block: Block, join: Join): Expression[] {
  const sides = [join.left, join.right];
  return conditionsAround(block, join).filter(
    (test) =>
      !comparedIn(test).some(([a, , b]) =>
        sides.every((side) => readsOnly(query, side, a) || readsOnly(query, side, b)),
      ),
  );
}

export function isIn(table: Table, { sources }: ResolvedColumn): boolean {
  return sources.some((source) => contains(table, source.table));
}

function holds({ columns }: Key, { table, index }: ColumnBinding): boolean {
  return columns.some(({ sources }) => sources.some((source) => source.table === table && source.index === index));
}

export function hasKey({ keys }: Side, column: ColumnBinding): boolean {
  return keys.some((key) => holds(key, column));
}

/** Whether a node reads that table, and no other. */
export function readsOnly({ context }: OpenQuery, table: Table, node: SqlNode): boolean {
  const columns = columnsIn(context, node);
  return columns.length > 0 && columns.every((column) => isIn(table, column));
}

type Comparison = [left: Key, operator: string, right: Key];

const MIRRORED: Record<string, string> = { "=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

function comparedIn(condition: Expression): [Expression, string, Expression][] {
  if (condition.kind === "parenthesized") return comparedIn(condition.expression);
  if (condition.kind !== "operation") return [];
  const [first, second, third] = condition.operands;
  if (condition.operator in MIRRORED) return [[first, condition.operator, second]];
  return condition.operator === "between" ? [[first, ">=", second], [first, "<=", third]] : []; // prettier-ignore
}

/** Equalities, and the bounds of a range. One bound alone finds no place in a list. */
async function comparisonsOf(query: OpenQuery, { on, left, right }: Join): Promise<Comparison[]> {
  const found: Comparison[] = [];
  for (const [a, written, b] of conjunctsOf(on).flatMap(comparedIn)) {
    const [own, operator, other] = readsOnly(query, left, a) ? [a, written, b] : [b, MIRRORED[written], a];
    if (!readsOnly(query, left, own) || !readsOnly(query, right, other)) continue;
    const keyOf = async (node: Expression): Promise<Key> => ({
      sql: await standalone(query.context, node),
      columns: columnsIn(query.context, node),
      isPlain: operator === "=" && node.kind === "column",
    });
    found.push([await keyOf(own), operator, await keyOf(other)]);
  }
  const equalities = found.filter(([, operator]) => operator === "=");
  return found.length - equalities.length > 1 ? found : equalities;
}

function namesakesOf({ query, parts }: OpenTables, join: Join): Comparison[] {
  const keys = query.context.binder.keysOf(join).map((column): Key => {
    const aliases = column.sources.flatMap(({ table }) => parts.find(({ leaf }) => leaf === table)?.alias ?? []);
    const names = aliases.map((alias) => `${quoteName(alias)}.${quoteName(column.name)}`);
    return { sql: names.length > 1 ? `coalesce(${names})` : names[0], columns: [column], isPlain: true };
  });
  return keys.flatMap((key, at): Comparison[] => (at % 2 === 0 ? [[key, "=", keys[at + 1]]] : []));
}

/** The stored table of which the most rows are among `rows`, which completes "FROM". */
export async function largestIn(
  { query, parts }: OpenTables,
  rows: string,
): Promise<{ relation: Relation; rid: string } | undefined> {
  const stored = parts.flatMap((part) => (part.decides ? [] : (part.stored ?? [])));
  if (stored.length === 0) return undefined;
  const counting = `SELECT ${stored.map(({ rid }) => `count(DISTINCT ${rid})`)} FROM ${rows}`;
  const counts = stored.length > 1 ? (await query.context.query(counting))[0].map(Number) : [0];
  const { relation, rid } = stored[counts.indexOf(Math.max(...counts))];
  return { relation: await query.relationOf(relation), rid };
}

/** Undefined for a join with no keys, or no stored table on a side. `all` has both its sides. */
export async function openKeyedJoin(all: OpenTables, join: Join): Promise<OpenJoin | undefined> {
  const comparisons = join.on ? await comparisonsOf(all.query, join) : namesakesOf(all, join);
  if (comparisons.length === 0) return undefined;
  const sideOf = async (table: Table, at: 0 | 2): Promise<Side | undefined> => {
    const open = await openTables(all.query, [table]);
    const keys = comparisons.map((comparison) => comparison[at]);
    // In a tie, the table that has the key.
    const rank = ({ leaf }: StoredItem): number => Number(!keys[0].columns.some((column) => isIn(leaf, column)));
    const largest = await largestIn({ ...open, parts: open.parts.toSorted((a, b) => rank(a) - rank(b)) }, open.sql);
    return largest && { ...open, ...largest, keys };
  };
  const [left, right] = [await sideOf(join.left, 0), await sideOf(join.right, 2)];
  const on = comparisons.map(([a, operator, b]) => `${a.sql} ${operator} ${b.sql}`).join(" AND ");
  return left && right && { left, right, on };
}

/** Puts one side's key in place of the other's, so that a condition on either can be tested on a row with no match. */
export function keySwap(own: Side, other: Side): (column: ResolvedColumn) => string | undefined {
  return ({ sources }) =>
    own.keys[other.keys.findIndex((key) => key.isPlain && sources.some((source) => holds(key, source)))]?.sql;
}
