import type { Engine } from "../../../engine/engine.ts";
import { among } from "../../../engine/scratch.ts";
import type { StoredTable } from "../../../engine/stored-table.ts";
import type { RowSet } from "../value-trace.ts";

/** The file's own numbers for some rows of a source, ascending, by the file's place among the source's. */
export async function fileRowsOf(
  engine: Engine,
  { origins }: StoredTable,
  rows: RowSet,
): Promise<Map<number, number[]>> {
  const [[size]] = await engine.query(`SELECT count(*) FROM ${origins}`);
  const found = await engine.withConnection(async (connection) =>
    connection.query(`SELECT file, string_agg(file_row::VARCHAR, ',') FROM ${origins}
      WHERE ${await among(connection, "rowid", rows, Number(size))} GROUP BY file ORDER BY file`),
  );
  const ascending = (numbers: string): number[] =>
    numbers
      .split(",")
      .map(Number)
      .sort((a, b) => a - b)
      // An unpivoted row of the file is several of the source's.
      .filter((row, at, all) => row !== all[at - 1]);
  return new Map(found.map(([file, numbers]) => [Number(file), ascending(numbers ?? "")]));
}
