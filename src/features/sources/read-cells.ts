import { withReading } from "../../core/reading-job.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { SheetCell } from "../../files/reading.ts";

/** Cells as the workbook stores them, by references such as "B3". */
export function readCells(snapshot: Snapshot, file: File, sheet: string, references: string[]): Promise<SheetCell[]> {
  return withReading(snapshot, {}, ({ reading }) => reading.readCells(file, file.name, sheet, references));
}
