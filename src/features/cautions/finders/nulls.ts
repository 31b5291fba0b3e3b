import { sameValuesSql } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { Output } from "../../../sql/binder/outputs.ts";
import type { Relation, Relations } from "../../trace/contributions/relations.ts";
import { mapSelect, mapStack } from "../../trace/contributions/row-map.ts";
import { shapeOf } from "../../trace/contributions/shapes.ts";
import { LineageColumns } from "../../trace/queries/probe.ts";
import { openTables, type OpenTables } from "./clauses.ts";

/** Some values of a column. `rows` gives a query for their rowids, and is not called for most columns, which have no NULL. */
export interface Values {
  relation: Relation;
  column: number;
  rows: () => Promise<string>;
}

/** Gives a query for the rowids `rid` of those rows in question that pass a test. Both are SQL on a FROM clause. */
export type RowsWhere = (rid: string, test: string) => Promise<string>;

/** The SELECT that made some NULLs. */
export interface Maker {
  from: OpenTables;
  output: Output;
  relation: Relation;
  column: number;
  /** A query for the rowids of the NULLs for which a test on the SELECT's own row holds. */
  own: (test: string) => Promise<string>;
  /** The rows of its FROM clause that are behind the NULLs. */
  behind: RowsWhere;
  isGrouped: boolean;
}

/** Follows the NULLs among some values through unions and the keys of pivots, until `judge` finds something in a SELECT. */
export async function followNulls<T>(
  relations: Relations,
  { relation, column, rows }: Values,
  judge: (maker: Maker) => Promise<T | undefined>,
): Promise<T | undefined> {
  const { engine, scratch, signal } = relations;
  const nulls = `SELECT rowid AS rid FROM ${relation.table} WHERE ${columnAt(column)} IS NULL`;
  if (!relation.owner.query || (await engine.query(`${nulls} LIMIT 1`, signal)).length === 0) return undefined;
  const taken = await scratch.store(engine, `${nulls} AND rowid IN (${await rows()})`, signal);
  if (taken.count === 0) return undefined;
  const among = `WHERE rowid IN (FROM ${taken.table})`;

  const shape = await shapeOf(relations, relation);
  if (shape.kind === "stack") {
    const map = await mapStack(shape.query.context, relation, shape.layers);
    for (const [i, layer] of shape.layers.entries()) {
      const own = layer.columns[column];
      if (typeof own !== "number") continue;
      const rids = async (): Promise<string> => `SELECT rid FROM ${map} ${among} AND layer = ${i}`;
      const found = await followNulls(relations, { relation: layer.relation, column: own, rows: rids }, judge);
      if (found) return found;
    }
  } else if (shape.kind === "pivot" && column < shape.keys.length) {
    const { source, keys } = shape;
    const same = sameValuesSql(keys.map((key, at) => [`s.${columnAt(key)}`, `p.${columnAt(at)}`]));
    const rids = `SELECT s.rowid FROM ${source.table} s SEMI JOIN (FROM ${relation.table} ${among}) p ON ${same}`;
    return followNulls(relations, { relation: source, column: keys[column], rows: async () => rids }, judge);
  } else if ("block" in shape) {
    const { query, block } = shape;
    const probed = async (sql: string): Promise<string> => {
      const probe = new LineageColumns();
      const name = probe.add(sql);
      const map = await mapSelect(query.context, relation, block, probe);
      return `(SELECT rowid AS rid, ${name} AS probed FROM ${map} ${among})`;
    };
    const isGrouped = shape.kind === "groups";
    return judge({
      from: await openTables(query, block.select.from?.tables ?? []),
      output: block.outputs[column],
      relation,
      column,
      isGrouped,
      own: async (test) => `SELECT rid FROM ${await probed(test)} WHERE probed`,
      behind: async (rid, test) =>
        isGrouped
          ? `SELECT unnest(probed) FROM ${await probed(`list(${rid}) FILTER (${test})`)}`
          : `SELECT probed FROM ${await probed(`CASE WHEN ${test} THEN ${rid} END`)}`,
    });
  }
  return undefined;
}

/** The rows of a FROM clause that meet a condition. */
export function rowsWhere({ query, sql }: OpenTables, where: string): RowsWhere {
  return async (rid, test) =>
    `FROM ${(await query.context.store(`SELECT DISTINCT ${rid} AS rid FROM ${sql} WHERE ${where} AND ${test}`)).table}`;
}
