import type { Column, TableInfo } from "../model/table.ts";
import { quoteText } from "../sql/names.ts";
import { isSmall, release, reserve, rowGroupSize } from "./cache-file.ts";
import type { Engine } from "./engine.ts";
import { valueForms } from "./row-equality.ts";
import { columnAt, type StoredTable } from "./stored-table.ts";

/** A small table's file has blocks that do not suit a large one. */
export function canGrow(from: TableInfo, to: TableInfo): boolean {
  return isSmall(from) === isSmall(to);
}

/**
 * The rows of `earlier` that `later` repeats in the columns at `compared`, in order, each with the place of an equal
 * row there. It reads every value of `earlier`, so that it fails on a file that is damaged anywhere. A join with no rows
 * would read none, so leave out a `later` that is empty.
 */
export async function repeatedRows(
  engine: Engine,
  [earlier, later]: [StoredTable, StoredTable | undefined],
  columns: readonly Column[],
  compared: number[],
  signal: AbortSignal,
): Promise<[rowid: number, laterRow: number][]> {
  const others = columns.flatMap((_, at) => (later && compared.includes(at) ? [] : columnAt(at)));
  const rest = [`SELECT max(hash(file, file_row))::VARCHAR FROM ${earlier.origins}`];
  if (others.length > 0) rest.push(`SELECT max(hash(${others.join(", ")}))::VARCHAR FROM ${earlier.data}`);
  await engine.query(rest.join(" UNION ALL "), signal);
  if (!later || compared.length === 0) return [];

  // A source's text has no collation, and is much quicker to compare as it is.
  const forms = compared.flatMap((at) =>
    columns[at].type === "VARCHAR" ? columnAt(at) : valueForms(columnAt(at), columns[at].type),
  );
  const keys = forms.map((form, at) => `${form} AS k${at}`).join(", ");
  const found = await engine.query(
    `SELECT a.place, b.place
     FROM (SELECT rowid AS place, ${keys} FROM ${earlier.data}) a
     JOIN (SELECT min(rowid) AS place, count(*) AS times, ${keys} FROM ${later.data} GROUP BY ALL) b
       ON ${forms.map((_, at) => `a.k${at} IS NOT DISTINCT FROM b.k${at}`).join(" AND ")}
     QUALIFY row_number() OVER (PARTITION BY b.place ORDER BY a.place) <= b.times
     ORDER BY a.place`,
    signal,
  );
  return found.map(([rowid, laterRow]) => [Number(rowid), Number(laterRow)]);
}

/**
 * A copy of a source's cache file, with more rows at its end. The earlier rows stay compressed as they are, so it costs
 * little more than writing the new ones. `firstFile` is the number of the new rows' file 0.
 */
export async function growCacheFile(
  engine: Engine,
  earlier: Blob,
  { rows, firstFile }: { rows: StoredTable; firstFile: number },
  grown: TableInfo,
  signal: AbortSignal,
): Promise<Blob> {
  const { database, path } = await reserve(engine);
  try {
    const bytes = new Uint8Array(await earlier.arrayBuffer());
    await engine.withFiles(({ db }) => db.registerFileBuffer(path, bytes));
    const option = isSmall(grown) ? "" : `, ROW_GROUP_SIZE ${rowGroupSize(grown)}`;
    await engine.withConnection(async (connection) => {
      await connection.execute(`ATTACH ${quoteText(path)} AS ${database} (TYPE duckdb${option})`);
      await connection.query(`INSERT INTO ${database}.data FROM ${rows.data}`, signal);
      await connection.execute(
        `INSERT INTO ${database}.origins SELECT file + ${firstFile}, file_row FROM ${rows.origins};
         CHECKPOINT ${database}; DETACH ${database}`,
      );
    });
    return new Blob([(await engine.withFiles(({ db }) => db.copyFileToBuffer(path))) as Uint8Array<ArrayBuffer>]);
  } finally {
    await release(engine, database, [path, `${path}.wal`]);
  }
}
