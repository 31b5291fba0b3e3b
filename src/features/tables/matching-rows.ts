import type { Engine } from "../../engine/engine.ts";
import { columnAt, type StoredTable } from "../../engine/stored-table.ts";
import type { Matches, RowRequest, RowTest } from "../../model/report/matching.ts";
import { quoteText } from "../../sql/names.ts";

/** As bytes, because a cast keeps a column's collation, and the stored first page is compared without one. */
function spelled(column: number): string {
  return `encode(${columnAt(column)}::VARCHAR)`;
}

function whereSql(tests: readonly RowTest[]): string {
  const conditions = tests.map(({ column, spellings }) =>
    spellings
      .map((text) =>
        text === null ? `${columnAt(column)} IS NULL` : `${spelled(column)} = encode(${quoteText(text)})`,
      )
      .join(" OR "),
  );
  return conditions.length > 0 ? `WHERE (${conditions.join(") AND (")})` : "";
}

/** What `matchRows` gives for a table that is in the engine. */
export async function readMatches(engine: Engine, table: StoredTable, request: RowRequest): Promise<Matches> {
  const passing = `FROM ${table.data} ${whereSql(request.tests)}`;
  const selected = ["rowid", ...request.columns.map((index) => `${columnAt(index)}::VARCHAR`)].join(", ");
  const first = `SELECT rowid ${passing} ORDER BY rowid LIMIT ${request.limit}`;
  const [[[count]], rows] = await Promise.all([
    engine.query(`SELECT count(*) ${passing}`),
    engine.query(`SELECT ${selected} FROM ${table.data} WHERE rowid IN (${first}) ORDER BY rowid`),
  ]);
  return { count: Number(count), rows: rows.map(([rowid, ...values]) => ({ rowid: Number(rowid), values })) };
}

/** Whether no two rows are spelled alike in all of these columns. */
export async function isKey(engine: Engine, table: StoredTable, columns: readonly number[]): Promise<boolean> {
  const groups = columns.map(spelled).join(", ");
  return (
    (await engine.query(`SELECT 1 FROM ${table.data} GROUP BY ${groups} HAVING count(*) > 1 LIMIT 1`)).length === 0
  );
}
