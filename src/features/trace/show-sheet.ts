import type { Snapshot } from "../../core/snapshot.ts";
import {
  Previewer,
  type CellRange,
  type SheetMark,
  type SheetShape,
  type SheetWindow,
} from "../sources/settings/preview.ts";
import { MAX_COLUMNS } from "../sources/settings/range.ts";
import { settingsOf } from "../sources/settings/settings.ts";
import { ridAt, rowsWithin } from "./queries/show-rows.ts";
import type { FileRows } from "./show-trace.ts";

/** An original sheet, with the traced rows and cells marked. */
export interface MarkedSheet {
  shape: SheetShape;
  read(block: CellRange): Promise<SheetWindow>;
  /** Where the sheet has the traced row at this place, and the first of its cells that flow into the figure. */
  placeOf(place: number): Promise<{ row: number; column?: number }>;
}

function tookPart(row: number): SheetMark {
  return { firstRow: row, lastRow: row, firstColumn: 1, lastColumn: MAX_COLUMNS, tone: "took-part", label: "Traced" };
}

/** The files stay parsed until `signal` aborts, which gives undefined if they are still being read. */
export async function openMarkedSheet(
  snapshot: Snapshot,
  { source, index, rows, columns }: FileRows,
  signal: AbortSignal,
): Promise<MarkedSheet | undefined> {
  const { engine } = snapshot;
  const previewer = new Previewer(snapshot, source);
  signal.addEventListener("abort", () => previewer.close());
  const preview = await previewer.preview(settingsOf(source));
  if (!preview) return undefined;

  return {
    shape: preview.files[index],
    async read(block) {
      const { data } = await rows.open();
      const traced = await rowsWithin(engine, data, rows.info.columns.length, [block.firstRow, block.lastRow]);
      const rids = traced.map(({ rid }) => rid);
      const { cells, marks } = await previewer.readWindow(preview, index, block, { rows: rids, columns });
      return { cells, marks: [...marks, ...[...new Set(traced.map(({ number }) => number))].map(tookPart)] };
    },
    async placeOf(place) {
      const row = Number((await rows.read(place, 1)).rows[0].at(-1));
      const rid = await ridAt(engine, (await rows.open()).data, place);
      const block = { firstRow: row, lastRow: row, firstColumn: 1, lastColumn: 1 };
      const { marks } = await previewer.readWindow(preview, index, block, {
        rows: rid === undefined ? [] : [rid],
        columns,
      });
      return { row, column: marks.find(({ tone }) => tone === "traced")?.firstColumn };
    },
  };
}
