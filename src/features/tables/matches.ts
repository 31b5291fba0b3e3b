import { openTable, tableInfo } from "../../core/open-table.ts";
import { FIRST_PAGE_ROWS, storedFirstPage } from "../../core/rows.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Engine } from "../../engine/engine.ts";
import { columnAt, type StoredTable } from "../../engine/stored-table.ts";
import type { TableNode } from "../../model/kinds.ts";
import { memoize } from "../../model/memoize.ts";
import { matchRows, type Matches, type RowRequest } from "../../model/report/matching.ts";
import type { TableInfo } from "../../model/table.ts";
import { quoteText } from "../../sql/names.ts";

/** A table never changes, so a keystroke in a report reads only what it newly asks for. */
const answersFor = memoize<TableInfo, { answers: Map<string, Matches>; rows: number }>(() => ({
  answers: new Map(),
  rows: 0,
}));
/** In all the answers of one table. A long report has thousands of answers of one row. */
const MOST_ROWS = 100_000;
/** In rows. A longer one is for a workbook, and would fill the memory. */
const LONGEST_ANSWER = 5000;

/** Rows of the node's table. Where its stored first page holds the answer, it needs no engine. */
export async function matchesOf(snapshot: Snapshot, node: TableNode, request: RowRequest): Promise<Matches> {
  const info = tableInfo(snapshot.analysis, node);
  const known = answersFor(info);
  const key = JSON.stringify(request);
  const last = known.answers.get(key);
  if (last) return last;
  // No signal goes to the engine: an opening is shared with others, and a cancel that it is slow to heed restarts it.
  const matches =
    (await fromFirstPage(snapshot, info, request)) ??
    (await readMatches(snapshot.engine, await openTable(snapshot, node), request));
  if (matches.rows.length > LONGEST_ANSWER) return matches;
  if (known.rows >= MOST_ROWS) Object.assign(known, { answers: new Map(), rows: 0 });
  known.answers.set(key, matches);
  known.rows += Math.max(1, matches.rows.length);
  return matches;
}

async function fromFirstPage(snapshot: Snapshot, info: TableInfo, request: RowRequest): Promise<Matches | undefined> {
  const isWhole = info.rowCount <= FIRST_PAGE_ROWS;
  if (!isWhole && (request.tests.length > 0 || request.before !== undefined || request.limit > FIRST_PAGE_ROWS))
    return undefined;
  const stored = await storedFirstPage(snapshot, info);
  if (!stored) return undefined;
  const matches = matchRows(stored, request);
  return isWhole ? matches : { ...matches, count: info.rowCount };
}

/** As bytes, because a cast keeps a column's collation, and the stored first page is compared without one. */
function spelled(column: number): string {
  return `encode(${columnAt(column)}::VARCHAR)`;
}

function whereSql({ tests, before }: RowRequest): string {
  const conditions = tests.map(({ column, spellings }) =>
    spellings
      .map((text) =>
        text === null ? `${columnAt(column)} IS NULL` : `${spelled(column)} = encode(${quoteText(text)})`,
      )
      .join(" OR "),
  );
  if (before !== undefined) conditions.push(`rowid < ${before}`);
  return conditions.length > 0 ? `WHERE (${conditions.join(") AND (")})` : "";
}

/** What `matchRows` gives for a table that is in the engine. */
async function readMatches(engine: Engine, table: StoredTable, request: RowRequest): Promise<Matches> {
  const passing = `FROM ${table.data} ${whereSql(request)}`;
  const order = request.before === undefined ? "ORDER BY rowid" : "ORDER BY rowid DESC";
  const selected = ["rowid", ...request.columns.map((index) => `${columnAt(index)}::VARCHAR`)].join(", ");
  const first = `SELECT rowid ${passing} ${order} LIMIT ${request.limit}`;
  const [[[count]], rows] = await Promise.all([
    engine.query(`SELECT count(*) ${passing}`),
    engine.query(`SELECT ${selected} FROM ${table.data} WHERE rowid IN (${first}) ${order}`),
  ]);
  return { count: Number(count), rows: rows.map(([rowid, ...values]) => ({ rowid: Number(rowid), values })) };
}

/** Whether no two rows are spelled alike in all of these columns. */
export async function isKey(engine: Engine, table: StoredTable, columns: readonly number[]): Promise<boolean> {
  const groups = columns.map(spelled).join(", ");
  const repeats = await engine.query(`SELECT 1 FROM ${table.data} GROUP BY ${groups} HAVING count(*) > 1 LIMIT 1`);
  return repeats.length === 0;
}
