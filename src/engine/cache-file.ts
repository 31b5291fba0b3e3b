import { trustIn } from "../model/received.ts";
import { Refusal } from "../model/refusal.ts";
import { sameColumns, valueCount, type Column, type TableInfo } from "../model/table.ts";
import { quoteText } from "../sql/names.ts";
import { createWithRoom, roomFor } from "./cache-room.ts";
import { checkRowsOnly, endOfBlocks, isCutShort } from "./check-cache-file.ts";
import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import { cancellation, QueryError } from "./errors.ts";
import { columnAt, describeColumns, scratchName, type StoredTable } from "./stored-table.ts";

/** Small blocks take a small table's file from 537 KB to 61 KB, and make a large one several times slower to write. */
const SMALL_TABLE_VALUES = 100_000;

/** Nothing interrupts the compressing of a row group, so one holds about as many values as take 25 ms. */
const ROW_GROUP_VALUES = 160_000;
const VECTOR_ROWS = 2048;
const LARGEST_ROW_GROUP = 122_880;

/** A transaction keeps in memory every table that is dropped while it is open. */
const LONGEST_TRANSACTION_MS = 2000;

const ORIGIN_COLUMNS: Column[] = [
  { name: "file", type: "INTEGER" },
  { name: "file_row", type: "INTEGER" },
];

const DAMAGE = /not a valid DuckDB database|Corrupt database file|Could not read enough bytes|Failed to deserialize/i;

export interface AttachedFile {
  table: StoredTable;
  /** Attaches it anew, which frees the blocks that were read, and in the same step runs `thenSql`. */
  reattach(as: string, thenSql?: string): Promise<void>;
  detach(): Promise<void>;
}

export function isSmall(info: TableInfo): boolean {
  return valueCount(info) <= SMALL_TABLE_VALUES;
}

export function rowGroupSize({ columns }: TableInfo): number {
  return Math.min(Math.ceil(ROW_GROUP_VALUES / columns.length / VECTOR_ROWS) * VECTOR_ROWS, LARGEST_ROW_GROUP);
}

export async function reserve(engine: Engine): Promise<{ database: string; path: string }> {
  const database = scratchName();
  return { database, path: await engine.withFiles(async ({ directory }) => `${directory}${database}.duckdb`) };
}

/** Copies a table into a DuckDB file of its own. It does so in short steps, and awaits `beforeStep` before each. */
export async function writeCacheFile(
  engine: Engine,
  table: StoredTable,
  info: TableInfo,
  signal: AbortSignal,
  beforeStep?: () => Promise<void>,
): Promise<Blob> {
  const { database, path } = await reserve(engine);
  const copies = [
    { to: `${database}.data`, from: table.data },
    ...(table.origins ? [{ to: `${database}.origins`, from: table.origins }] : []),
  ];
  const create = (option: string, limit = ""): string =>
    `ATTACH ${quoteText(path)} AS ${database} (${option});
     ${copies.map(({ to, from }) => `CREATE TABLE ${to} AS FROM ${from} ${limit};`).join("")}`;
  const finish = `CHECKPOINT ${database}; DETACH ${database}`;
  try {
    let room = 0;
    await engine.withConnection(async (connection) => {
      await beforeStep?.();
      if (signal.aborted) throw cancellation();
      room = await roomFor(connection, table, info, signal);
      if (room > 0) await createWithRoom(engine, database, path, room);
      else if (isSmall(info)) {
        return connection.execute(create("BLOCK_SIZE 16384") + finish);
      }
      const stepRows = rowGroupSize(info);
      const steps = Array.from({ length: Math.ceil(info.rowCount / stepRows) }, (_, step) => {
        const rows = `rowid >= ${step * stepRows} AND rowid < ${(step + 1) * stepRows}`;
        return copies.map(({ to, from }) => `INSERT INTO ${to} FROM ${from} WHERE ${rows}`);
      });
      await connection.execute(create(`ROW_GROUP_SIZE ${stepRows}`, "LIMIT 0"));
      await runSteps(connection, database, steps, signal, beforeStep);
      await connection.execute(finish);
    });
    const bytes = (await engine.withFiles(({ db }) => db.copyFileToBuffer(path))) as Uint8Array<ArrayBuffer>;
    return new Blob([room > 0 ? bytes.subarray(0, await endOfBlocks(bytes)) : bytes]);
  } finally {
    await release(engine, database, [path, `${path}.wal`]);
  }
}

/** Steps share a transaction, in which row groups go straight to the file and fill its blocks without gaps. */
async function runSteps(
  connection: Connection,
  database: string,
  steps: string[][],
  signal: AbortSignal,
  beforeStep?: () => Promise<void>,
): Promise<void> {
  let begunAt = performance.now();
  await connection.execute("BEGIN");
  try {
    for (const statements of steps) {
      await beforeStep?.();
      if (performance.now() - begunAt > LONGEST_TRANSACTION_MS) {
        await connection.execute(`COMMIT; CHECKPOINT ${database}; BEGIN`);
        begunAt = performance.now();
      }
      for (const statement of statements) await connection.query(statement, signal);
    }
    await beforeStep?.();
    await connection.execute("COMMIT");
  } catch (error) {
    await connection.execute("ROLLBACK").catch(() => undefined);
    throw error;
  }
}

/** Reads a cache file in place. Rejects unless it holds the table that `info` describes. */
export async function attachCacheFile(
  engine: Engine,
  blob: Blob,
  info: TableInfo,
  hasOrigins: boolean,
): Promise<AttachedFile> {
  if (await isCutShort(blob)) throw new Refusal("damaged", "A cache file is cut short.");
  const { database, path } = await reserve(engine);
  const table = { data: `${database}.main.data`, origins: hasOrigins ? `${database}.main.origins` : undefined };
  let name = database;
  const attachSql = (): string => `ATTACH ${quoteText(path)} AS ${name} (READ_ONLY, TYPE duckdb);`;
  const detach = (): Promise<void> => release(engine, name, [path]);
  async function reattach(as: string, thenSql = ""): Promise<void> {
    const detachSql = `DETACH ${name};`;
    name = as;
    await engine.query(detachSql + attachSql() + thenSql);
  }
  try {
    await engine.withFiles((files) => files.mount(path, blob));
    await engine.query(attachSql());
    if (!trustIn(info).isOwn) await checkRowsOnly(engine, database, hasOrigins ? ["data", "origins"] : ["data"]);
    const columns = info.columns.map(({ type }, i) => ({ name: columnAt(i), type }));
    await checkTable(engine, table.data, columns, info);
    if (table.origins) await checkTable(engine, table.origins, ORIGIN_COLUMNS, info);
    return { table, reattach, detach };
  } catch (error) {
    await detach();
    throw error;
  }
}

/** Whether a failure of `attachCacheFile` lies in what the file holds, and not in the state of the engine. */
export function isDamage(error: unknown): boolean {
  if (error instanceof QueryError) return error.missingTable !== undefined || DAMAGE.test(error.message);
  return error instanceof Refusal && error.code === "damaged";
}

async function checkTable(engine: Engine, table: string, expected: Column[], info: TableInfo): Promise<void> {
  const mismatch = new Refusal("damaged", "A cache table does not match its record.");
  if (!sameColumns(await describeColumns((sql) => engine.query(sql), table), expected)) throw mismatch;
  // Pages are read by rowid, in which a deleted row leaves a gap. No row is ever deleted from a file written here.
  const extent = trustIn(info).isOwn ? "count(*)" : "coalesce(max(rowid) + 1, 0)";
  const [counts] = await engine.query(`SELECT count(*), ${extent} FROM ${table}`);
  if (counts.some((count) => Number(count) !== info.rowCount)) throw mismatch;
}

export async function release(engine: Engine, database: string, paths: string[]): Promise<void> {
  await engine.query(`DETACH DATABASE IF EXISTS ${database}`);
  await engine.withFiles((files) => Promise.all(paths.map((path) => files.remove(path))));
}
