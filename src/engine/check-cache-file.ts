import { Refusal } from "../model/refusal.ts";
import { quoteText } from "../sql/names.ts";
import type { Engine } from "./engine.ts";

/** A DuckDB file has three headers of this size, and then its blocks. Each of these starts with a checksum. */
const HEADER_BYTES = 4096;
const BLOCKS_START = 3 * HEADER_BYTES;
const CHECKSUM_BYTES = 8;
const DEFAULT_BLOCK_BYTES = 262_144;
const METADATA_PER_BLOCK = 64;

async function wordsAt(file: Blob, start: number, count: number): Promise<BigUint64Array> {
  const words = new BigUint64Array(count);
  new Uint8Array(words.buffer).set(new Uint8Array(await file.slice(start, start + words.byteLength).arrayBuffer()));
  return words;
}

async function headerOf(file: Blob): Promise<{ freeList: bigint; blockCount: number; blockBytes: number }> {
  const [first, second] = await Promise.all([1, 2].map((at) => wordsAt(file, at * HEADER_BYTES + CHECKSUM_BYTES, 5)));
  // The header that counts more checkpoints is in force.
  const [, , freeList, blockCount, statedBytes] = first[0] > second[0] ? first : second;
  return { freeList, blockCount: Number(blockCount), blockBytes: Number(statedBytes) || DEFAULT_BLOCK_BYTES };
}

/** Where the last block of a DuckDB file ends, by its header. */
export async function endOfBlocks(file: Uint8Array<ArrayBuffer>): Promise<number> {
  const { blockCount, blockBytes } = await headerOf(new Blob([file.subarray(0, BLOCKS_START)]));
  return BLOCKS_START + blockCount * blockBytes;
}

/** Whether a DuckDB file lacks blocks that its header counts. DuckDB-WASM waits without end for such a block. */
export async function isCutShort(file: Blob): Promise<boolean> {
  if (file.size < BLOCKS_START) return true;
  const { freeList, blockCount, blockBytes } = await headerOf(file);
  const missing = blockCount - (file.size - BLOCKS_START) / blockBytes;
  if (missing <= 0) return false;
  if (!Number.isInteger(missing)) return true;

  // DuckDB itself cuts free blocks off the end after it has written the header. Their list starts with a link and a count.
  const metadataBytes = Math.floor((blockBytes - CHECKSUM_BYTES) / METADATA_PER_BLOCK / 8) * 8;
  const [block, place] = [Number(BigInt.asUintN(56, freeList)), Number(freeList >> 56n)];
  const start = BLOCKS_START + block * blockBytes + CHECKSUM_BYTES + place * metadataBytes;
  if (start >= file.size) return true;
  const [, freeCount] = await wordsAt(file, start, 2);
  return missing > freeCount;
}

/**
 * Refuses an attached file unless it holds just these tables, of plain columns. It asks the catalog alone, since
 * even describing a view would evaluate some of its SQL.
 */
export async function checkRowsOnly(engine: Engine, database: string, tables: readonly string[]): Promise<void> {
  const here = `database_name = ${quoteText(database)}`;
  const refuse = (what: string): Refusal => new Refusal("damaged", `A cache table may hold only rows, and ${what}.`);
  const searches = {
    "a view": `duckdb_views() WHERE ${here} AND NOT internal`,
    "a macro": `duckdb_functions() WHERE ${here}`,
    "a sequence": `duckdb_sequences() WHERE ${here}`,
    "an index": `duckdb_indexes() WHERE ${here}`,
    "a constraint": `duckdb_constraints() WHERE ${here}`,
    "a type": `duckdb_types() WHERE ${here} AND NOT internal`,
    "a schema": `duckdb_schemas() WHERE ${here} AND schema_name <> 'main'`,
    // A generated column shows its expression as its default.
    "a default or a generated column": `duckdb_columns() WHERE ${here} AND column_default IS NOT NULL`,
  };
  const [found] = await engine.query(
    Object.entries(searches)
      .map(([what, search]) => `SELECT ${quoteText(what)} FROM ${search}`)
      .join(" UNION ALL "),
  );
  if (found) throw refuse(`this one holds ${found[0]}`);

  // A view that calls itself internal escapes the search above, but it cannot also be listed as a table.
  const names = await engine.query(`SELECT table_name FROM duckdb_tables() WHERE ${here} ORDER BY table_name`);
  if (JSON.stringify(names.flat()) !== JSON.stringify(tables.toSorted())) throw refuse("this one holds other tables");
}
