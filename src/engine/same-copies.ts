import type { Column } from "../model/table.ts";
import type { Engine } from "./engine.ts";
import { differsSql } from "./row-equality.ts";
import { columnAt, type StoredTable } from "./stored-table.ts";

/**
 * Whether each copy has a short table's rows in their order, and their places in the files. It is one query, since for
 * such a table a statement costs more than its rows. The tables must be of one length.
 */
export async function areCopiesOf(
  engine: Engine,
  table: StoredTable,
  copies: readonly StoredTable[],
  columns: readonly Column[],
): Promise<boolean> {
  if (copies.length === 0) return true;
  const joined = [table, ...copies].flatMap(({ data, origins }, at) => [
    `${data} d${at}`,
    ...(origins ? [`${origins} o${at}`] : []),
  ]);
  const tests = copies.flatMap(({ origins }, index) => {
    const differs = (alias: string, column: string, type: string): string =>
      `WHEN ${differsSql(`${alias}0.${column}`, type, `${alias}${index + 1}.${column}`)} THEN true`;
    return [
      ...columns.map(({ type }, at) => differs("d", columnAt(at), type)),
      ...(origins && table.origins ? ["file", "file_row"].map((column) => differs("o", column, "INTEGER")) : []),
    ];
  });
  const sql = `SELECT 1 FROM ${joined.join(" POSITIONAL JOIN ")} WHERE CASE ${tests.join(" ")} END LIMIT 1`;
  return (await engine.quickQuery(sql)).length === 0;
}
