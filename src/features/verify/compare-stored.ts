import { readFirstPage, storedFirstPage } from "../../core/rows.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Built } from "../../engine/build-table.ts";
import { attachCacheFile, type AttachedFile } from "../../engine/cache-file.ts";
import { sameOrigins, type TablePair } from "../../engine/row-equality.ts";
import { areCopiesOf, forShortTables } from "../../engine/short-tables.ts";
import { isShort, type StoredTable } from "../../engine/stored-table.ts";
import { Refusal } from "../../model/refusal.ts";
import { sameColumns, type Column, type TableInfo } from "../../model/table.ts";
import { counted } from "../../model/wording.ts";
import { different, same, unknown, type DifferingValue, type TableVerification } from "./finding.ts";
import { firstUnequalRows, sameInAnyOrder, type UnequalRow } from "./unequal-rows.ts";

const MOST_VALUES = 5;

/**
 * Compares a rebuilt table with every copy of the stored one that a person can be shown: the table in the engine,
 * its cache file and its first page. None of them is ever rebuilt, repaired or removed here.
 */
export async function compareWithStored(
  snapshot: Snapshot,
  info: TableInfo,
  built: Built,
  signal: AbortSignal,
): Promise<TableVerification> {
  if (!sameColumns(info.columns, built.columns)) return different("columns", otherColumns(info.columns, built.columns));

  const engine = isShort(info) ? forShortTables(snapshot.engine) : snapshot.engine;
  const file = await attachStored({ ...snapshot, engine }, info, built.table.origins !== undefined);
  const copies = [snapshot.tables.find(info.version), file?.table].filter((table) => table !== undefined);
  try {
    const areSame =
      isShort(info) &&
      info.rowCount === built.rowCount &&
      (await areCopiesOf(engine, built.table, copies, info.columns));
    for (const copy of areSame ? [] : copies) {
      const difference = await compareRows(snapshot, info, copy, built, signal);
      if (difference) return difference;
    }
  } finally {
    await file?.detach().catch(() => undefined);
  }
  if (info.rowCount !== built.rowCount) return otherRowCount(info, built, []);

  const page = await storedFirstPage(snapshot, info);
  const fresh = page ? await readFirstPage(engine, built.table, info) : [];
  const rows = page?.map((row, rowid): UnequalRow => ({ rowid, values: [row, fresh[rowid]] }));
  const values = differingValues(rows ?? [], info.columns);
  if (values.length > 0) {
    return different("first-page", "The first rows, which are stored apart to show on opening, differ.", values);
  }

  if (copies.length > 0 || page?.length === info.rowCount) return same(`${counted(info.rowCount, "row")}.`);
  const part = page ? ` Its first ${counted(page.length, "row")} and its row count are the same.` : "";
  return unknown("result-gone", `Its stored table is gone or unreadable, so there is nothing to compare with.${part}`);
}

async function attachStored(
  snapshot: Snapshot,
  info: TableInfo,
  hasOrigins: boolean,
): Promise<AttachedFile | undefined> {
  const file = await snapshot.readAsset(`cache/${info.version}`).catch(() => undefined);
  if (!(file instanceof Blob)) return undefined;
  return attachCacheFile(snapshot.engine, file, info, hasOrigins).catch((error: unknown) => {
    if (error instanceof Refusal && ["out-of-memory", "engine-stopped"].includes(error.code)) throw error;
    return undefined;
  });
}

async function compareRows(
  { engine }: Snapshot,
  info: TableInfo,
  stored: StoredTable,
  built: Built,
  signal: AbortSignal,
): Promise<TableVerification | undefined> {
  const pair: TablePair = { tables: [stored, built.table], columns: info.columns };
  const values = differingValues(await firstUnequalRows(engine, pair, MOST_VALUES, signal), info.columns);
  if (info.rowCount !== built.rowCount) return otherRowCount(info, built, values);
  if (values.length > 0) {
    return (await sameInAnyOrder(engine, pair, signal))
      ? different("order", "The rows are the same, and only their order differs.")
      : different("values", "Values differ.", values);
  }
  if (await sameOrigins(engine, pair.tables, signal)) return undefined;
  return different(
    "file-rows",
    "The values are the same, but the stored table places them in other rows of the files.",
  );
}

function differingValues(rows: readonly UnequalRow[], columns: readonly Column[]): DifferingValue[] {
  return rows
    .flatMap(({ rowid, values: [stored, rebuilt] }) =>
      columns.flatMap(({ name }, i) =>
        stored[i] === rebuilt[i] ? [] : { row: rowid + 1, column: name, stored: stored[i], rebuilt: rebuilt[i] },
      ),
    )
    .slice(0, MOST_VALUES);
}

function otherRowCount(info: TableInfo, built: Built, values: DifferingValue[]): TableVerification {
  const reason = `The stored result has ${counted(info.rowCount, "row")}, and the rebuilt one ${counted(built.rowCount, "row")}.`;
  return different("row-count", reason, values);
}

function otherColumns(stored: readonly Column[], rebuilt: readonly Column[]): string {
  const [was, is] = [stored, rebuilt].map((columns) => columns.map(({ name, type }) => `${name} (${type})`));
  const only = (side: string, own: string[], other: string[]): string[] => {
    const names = own.filter((column) => !other.includes(column));
    return names.length > 0 ? [`Only the ${side} result has ${names.join(", ")}.`] : [];
  };
  const sentences = [...only("stored", was, is), ...only("rebuilt", is, was)];
  return sentences.length > 0 ? `The columns differ. ${sentences.join(" ")}` : "The columns are in another order.";
}
