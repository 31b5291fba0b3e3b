import type { Binder } from "../binder/binder.ts";
import { tablesInView, type NameScope } from "../binder/scopes.ts";
import { parse } from "../grammar/parse.ts";
import { spliceWithin } from "../splice.ts";
import { hasPivot, type Span } from "../tokens.ts";
import type { PivotKey, Table } from "../tree/tables.ts";
import { nodesOf, type SqlNode } from "../tree/walk.ts";
import type { Describer, LineageContext, TypedColumns } from "./context.ts";

export type Quote = (span: Span) => string;

export function isDynamic({ values }: PivotKey): boolean {
  return !values;
}

export function dynamicPivotCount(sql: string): number {
  if (!hasPivot(sql)) return 0;
  const parsed = parse(sql);
  if (!parsed.ok) return Infinity;
  return nodesOf(parsed.query).filter((node) => node.kind === "pivot" && node.on.some(isDynamic)).length;
}

/** Binding a dynamic PIVOT would run its input, so none is sent. */
export async function describeSafely({ describe }: Describer, sql: string): Promise<TypedColumns | undefined> {
  return dynamicPivotCount(sql) > 0 ? undefined : describe(sql);
}

/** The columns of the query that `write` gives, were it to stand in the place of `node`. */
export async function describeAt(
  { binder, engine, standIns }: LineageContext,
  node: SqlNode,
  write: (quote: Quote) => string = (quote) => quote(node),
  isOnRows = false,
): Promise<TypedColumns | undefined> {
  const quote: Quote = (span) => spliceWithin(binder.sql, span, isOnRows ? [] : [...standIns.values()]);
  // Most subqueries bind on their own, and the engine refuses some nestings of LATERAL.
  const texts = [false, true].map((isCorrelated) => inPlace(binder, node, write(quote), quote, isCorrelated));
  for (const sql of new Set(texts)) {
    const columns = await (isOnRows ? engine.describeOnRows?.(sql) : describeSafely(engine, sql));
    if (columns) return columns;
  }
  return undefined;
}

/** Puts a query among the CTEs that `node` sees and, if it is correlated, among the tables. */
function inPlace(binder: Binder, node: SqlNode, query: string, quote: Quote, isCorrelated: boolean): string {
  let sql = query;
  let tables: Table[] = [];
  for (let scope: NameScope | undefined = binder.scopeOf(node); scope; scope = scope.outer) {
    const last = scope.with?.ctes.findLast(
      (cte) => cte === node || cte.end <= node.start || binder.ctes.at(cte.name.value, node) === cte,
    );
    if (scope.with && last) sql = `${quote({ start: scope.with.start, end: last.end })}\nSELECT * FROM (\n${sql}\n)`;
    if (isCorrelated) tables = [...tablesInView(scope), ...tables];
    if (tables.length === 0 || scope.outer?.from === scope.from) continue;
    sql = `SELECT whence_inner.* FROM ${tables.map(quote).join(", ")}, LATERAL (\n${sql}\n) AS whence_inner`;
    tables = [];
  }
  return sql;
}
