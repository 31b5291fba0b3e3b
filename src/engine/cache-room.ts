import { quoteText } from "../sql/names.ts";
import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import type { StoredTable, TableShape } from "./stored-table.ts";
import { textBytes } from "./text-bytes.ts";

// DuckDB-WASM copies the whole of a file in memory for each block that is added to its end, so the time of writing one
// grows with the square of its size. Long values make a file large, and their size tells how large at most.

const LONG_VALUE_BYTES = 1000;
/** DuckDB stores a longer value as it is. Shorter ones that repeat can shrink to a thousandth. */
const LONGEST_COMPRESSED = 4095;
/** The room lies in the engine's memory beside the table, so no more than this is set aside that may go unused. */
const MOST_IN_DOUBT = 100_000_000;
/** Below this, the copying costs less than making room does. */
const LEAST_ROOM = 1_000_000;
const SPARE_SHARE = 0.02;
const SPARE_BYTES = 1_000_000;

/** The bytes to set aside for a table's cache file, or 0 where it needs none. */
export async function roomFor(
  connection: Connection,
  table: StoredTable,
  { columns }: TableShape,
  signal: AbortSignal,
): Promise<number> {
  const bytesOver = (length: number): Promise<number> =>
    textBytes((sql) => connection.query(sql, signal), table, columns, length);
  let bytes = await bytesOver(LONG_VALUE_BYTES);
  if (bytes > MOST_IN_DOUBT) bytes = Math.max(MOST_IN_DOUBT, await bytesOver(LONGEST_COMPRESSED));
  return bytes < LEAST_ROOM ? 0 : Math.ceil(bytes * (1 + SPARE_SHARE)) + SPARE_BYTES;
}

/** Makes an empty DuckDB file that is followed by zeros, which its blocks then overwrite. */
export async function createWithRoom(engine: Engine, database: string, path: string, room: number): Promise<void> {
  await engine.query(`ATTACH ${quoteText(path)} AS ${database}; DETACH ${database}`);
  await engine.withFiles(async (files) => {
    const padded = new Uint8Array(room);
    padded.set(await files.db.copyFileToBuffer(path));
    await files.remove(path);
    await files.db.registerFileBuffer(path, padded);
  });
}
