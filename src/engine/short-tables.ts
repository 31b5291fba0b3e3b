import type { Column } from "../model/table.ts";
import { bandsOf } from "./bands.ts";
import type { Engine } from "./engine.ts";
import { differsSql } from "./row-equality.ts";
import { columnAt, type StoredTable } from "./stored-table.ts";
import type { Instance } from "./worker.ts";

const MOST_BYTES_COPIED = 1024 * 1024;

/** Each read of a mounted Blob waits for another process, and attaching a file takes about ten. */
function copyingSmallFiles(instance: Instance): Instance {
  const mount: Instance["mount"] = async (path, blob) =>
    blob.size > MOST_BYTES_COPIED
      ? instance.mount(path, blob)
      : instance.db.registerFileBuffer(path, new Uint8Array(await blob.arrayBuffer()));
  return { ...instance, mount };
}

/** The same engine, for a brief look at a short table's cache file. Its queries are quick ones, so none may be a person's. */
export function forShortTables(engine: Engine): Engine {
  const quicker: Pick<Engine, "query" | "withFiles"> = {
    query: (sql) => engine.quickQuery(sql),
    withFiles: (work) => engine.withFiles((instance) => work(copyingSmallFiles(instance))),
  };
  return Object.assign(engine.inBackground(), quicker);
}

/**
 * Whether each copy has a short table's rows in their order, and their places in the files. They share a query, since
 * for such a table a statement costs more than its rows. The tables must be of one length.
 */
export async function areCopiesOf(
  engine: Engine,
  table: StoredTable,
  copies: readonly StoredTable[],
  columns: readonly Column[],
): Promise<boolean> {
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
  for (const band of bandsOf(tests)) {
    const sql = `SELECT 1 FROM ${joined.join(" POSITIONAL JOIN ")} WHERE CASE ${band.join(" ")} END LIMIT 1`;
    if ((await engine.quickQuery(sql)).length > 0) return false;
  }
  return true;
}
