import { rowDigest } from "../engine/row-digest.ts";
import type { StoredTable } from "../engine/stored-table.ts";
import type { TableInfo } from "../model/table.ts";
import type { Snapshot } from "./snapshot.ts";

/** Takes a table that was made again for the recorded one, unless a pin's digest shows that it has other rows. */
export async function adoptRebuilt(
  { engine, tables, readAsset }: Snapshot,
  info: TableInfo,
  table: StoredTable,
  signal?: AbortSignal,
): Promise<boolean> {
  let isSame = false;
  try {
    const recorded = await readAsset(`digest/${info.version}`);
    isSame = recorded === undefined || recorded === (await rowDigest(engine, table, info, signal));
  } finally {
    await (isSame ? tables.adopt(info.version, table) : tables.discard(table));
  }
  return isSame;
}
