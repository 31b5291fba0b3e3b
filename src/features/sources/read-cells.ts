import { withReading } from "../../core/reading-job.ts";
import type { Session } from "../../core/session/session.ts";
import type { SheetCell } from "../../files/reading.ts";

/** Cells as the workbook stores them, by references such as "B3". */
export function readCells(session: Session, file: File, sheet: string, references: string[]): Promise<SheetCell[]> {
  return withReading(session.snapshot, {}, ({ reading }) => reading.readCells(file, file.name, sheet, references));
}
