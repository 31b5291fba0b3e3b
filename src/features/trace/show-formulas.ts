import type { TaskControl } from "../../core/jobs.ts";
import { readOriginal } from "../../core/reading-job.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { cancellation } from "../../engine/errors.ts";
import { LAST_ROW } from "../../files/grid/cells.ts";
import { positionsIn, type SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { Previewer } from "../sources/settings/preview.ts";
import { settingsOf } from "../sources/settings/settings.ts";
import { assertHoldsFormulas } from "../workbook/ask.ts";
import { joinedRanges, type CellRange } from "../workbook/steps/cells.ts";
import { followFormulas, type Followed } from "../workbook/steps/follow.ts";
import { rowRuns, rowsWithin } from "./queries/show-rows.ts";
import { givesFigure, type FileRows } from "./show-trace.ts";

/** Where a trace goes on from its files' rows. */
export interface TracedFormulas {
  /** For each of them that has a formula among the cells that flow into the figure. */
  followed: Map<FileRows, Followed>;
  /** For each file whose formulas cannot be read, a sentence that says why. */
  unread: string[];
}

type SheetRows = FileRows & { file: SourceFile & { sheet: string } };

export function flowsFromSheet(rows: FileRows): rows is SheetRows {
  return typeof rows.file?.sheet === "string" && rows.columns.length > 0 && givesFigure(rows);
}

/** The cells of the rows that give the figure, in the columns that flow into it. */
async function plainCells({ engine }: Snapshot, { file, rows, columns }: SheetRows): Promise<CellRange[]> {
  const runs = await rowRuns(engine, (await rows.open()).data, rows.info.columns.length);
  return columns
    .flatMap((column) => positionsIn(file, column))
    .flatMap((column) => runs.map((run) => ({ ...run, firstColumn: column, lastColumn: column })));
}

/** A value that is unpivoted, merged or filled down has no fixed place, so the source's files are planned again. */
async function reshapedCells(snapshot: Snapshot, all: SheetRows[], signal: AbortSignal): Promise<CellRange[][]> {
  const [{ source }] = all;
  const previewer = new Previewer(snapshot, source);
  const close = (): void => previewer.close();
  signal.addEventListener("abort", close);
  try {
    const preview = await previewer.preview(settingsOf(source));
    if (!preview) throw cancellation();
    const found: CellRange[][] = [];
    for (const { index, rows, columns } of all) {
      const giving = await rowsWithin(snapshot.engine, (await rows.open()).data, rows.info.columns.length, [
        1,
        LAST_ROW,
      ]);
      const corner = { firstRow: 1, lastRow: 1, firstColumn: 1, lastColumn: 1 };
      const { marks } = await previewer.readWindow(preview, index, corner, {
        rows: giving.map(({ rid }) => rid),
        columns,
      });
      found.push(marks.filter(({ tone }) => tone === "traced"));
    }
    return found;
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

/** For each of one source's sheets, the cells that flow into the figure. */
export async function cellsOf(snapshot: Snapshot, all: SheetRows[], signal: AbortSignal): Promise<CellRange[][]> {
  const { unpivot, fillDown, merges } = all[0].source.recipe.overrides;
  if (unpivot || fillDown?.length || merges?.length) return reshapedCells(snapshot, all, signal);
  const found: CellRange[][] = [];
  // In turn, since each query takes a connection, and a source can have hundreds of sheets.
  for (const rows of all) found.push(await plainCells(snapshot, rows));
  return found;
}

/**
 * Goes on where a trace ends on formulas. It reports no progress until it has found a sheet that has any, and reads no
 * workbook whole that has none there.
 */
export async function traceFormulas(
  snapshot: Snapshot,
  files: readonly FileRows[],
  control: TaskControl,
): Promise<TracedFormulas> {
  const { signal, report } = control;
  const unread = new Map<string, string>();
  async function unlessUnread<T>(file: SourceFile, read: () => Promise<T>): Promise<T | undefined> {
    if (signal.aborted) throw cancellation();
    try {
      return unread.has(file.sha256) ? undefined : await read();
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "formulas-not-read") throw error;
      unread.set(file.sha256, error.message);
      return undefined;
    }
  }

  const sheets = files.filter(flowsFromSheet);
  const followed = new Map<FileRows, Followed>();
  if (sheets.length === 0) return { followed, unread: [] };
  const computed: SheetRows[] = [];
  const reading = snapshot.reader.start();
  const close = (): void => reading.close();
  signal.addEventListener("abort", close);
  try {
    for (const rows of sheets) {
      const { file } = rows;
      const look = async (): Promise<boolean> => {
        assertHoldsFormulas(file);
        return reading.hasFormulas(await readOriginal(snapshot, file), file.name, file.sheet);
      };
      if (await unlessUnread(file, look)) computed.push(rows);
    }
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }

  for (const source of new Set(computed.map(({ source }) => source))) {
    report({ fraction: null });
    const own = computed.filter((rows) => rows.source === source);
    for (const [at, ranges] of (await cellsOf(snapshot, own, signal)).entries()) {
      const { file } = own[at];
      const found = await followFormulas(snapshot, { file, sheet: file.sheet, ranges: joinedRanges(ranges) }, control);
      if (found.steps.length > 0) followed.set(own[at], found);
    }
  }
  return { followed, unread: [...unread.values()] };
}
