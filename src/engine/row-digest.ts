import type { Engine } from "./engine.ts";
import { columnAt, type StoredTable, type TableShape } from "./stored-table.ts";

/** Other queries wait for one step at most. */
const VALUES_AT_ONCE = 250_000;

/**
 * The same for two tables that hold each row equally often. It is stored, so it rests on MD5 and on the values' text:
 * DuckDB's own `hash` changes between releases, and a sum of it misses ordinary edits.
 */
export async function rowDigest(
  engine: Pick<Engine, "query">,
  { data }: StoredTable,
  { columns, rowCount }: TableShape,
  signal?: AbortSignal,
): Promise<string> {
  const texts = columns.map((_, at) => `coalesce(${columnAt(at)}::VARCHAR, chr(30))`);
  const hash = `(md5_number(concat_ws(chr(31), ${texts.join(", ")})) >> 64)::UBIGINT`;
  const step = Math.ceil(VALUES_AT_ONCE / columns.length);
  let digest = 0n;
  for (let start = 0; start < rowCount; start += step) {
    const rows = `rowid >= ${start} AND rowid < ${start + step}`;
    const [[sum]] = await engine.query(`SELECT sum(${hash})::VARCHAR FROM ${data} WHERE ${rows}`, signal);
    digest += BigInt(sum ?? 0);
  }
  return BigInt.asUintN(64, digest).toString(16);
}
