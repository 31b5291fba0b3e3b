import { runJob, withReading, type ReadingJob } from "../../core/reading-job.ts";
import { poolOf, rowsIn, type HeldReading } from "../../core/reading-pool.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { FileCopy, FileToRead, SheetCell } from "../../files/reading.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { nodesOfKind } from "../../model/workspace.ts";
import { PastedRange } from "./pasted-range.ts";

const heldFiles = new Map<File, { held: HeldReading; holders: number }>();

/** The files of the largest source that reads a workbook of several sheets. */
function largestRead(snapshot: Snapshot, copy: FileCopy | undefined): SourceFile[] {
  if (!copy?.sheets || copy.sheets.length < 2) return [];
  return nodesOfKind(snapshot.present().workspace, "source")
    .map(({ files }) => files)
    .filter((files) => files.some(({ sha256 }) => sha256 === copy.sha256))
    .reduce((largest, files) => (rowsIn(files) >= rowsIn(largest) ? files : largest), []);
}

/** The imports of `file` during `work` share one reading, so that a question between them costs no second parse. */
export async function holdingFile<T>(
  snapshot: Snapshot,
  file: File,
  work: (held: HeldReading) => Promise<T>,
): Promise<T> {
  const pool = poolOf(snapshot.reader);
  const holding = heldFiles.get(file) ?? { held: pool.take(file), holders: 0 };
  const { held } = holding;
  heldFiles.set(file, holding);
  holding.holders++;
  let read: SourceFile[] = [];
  try {
    const result = await work(held);
    read = largestRead(snapshot, held.copyOf(file));
    return result;
  } finally {
    if (--holding.holders === 0) {
      heldFiles.delete(file);
      pool.release(file, held, read);
    }
  }
}

/** A long job on one file that was handed over. */
export function importing<T>(
  snapshot: Snapshot,
  file: File,
  job: (job: ReadingJob, copy: FileCopy) => Promise<T>,
): Promise<T> {
  return holdingFile(snapshot, file, (held) =>
    snapshot.job({ kind: "import", label: `Reading ${file.name}` }, (_, control) =>
      runJob(held, control, async (started) => job(started, await held.copy(file, file, file.name))),
    ),
  );
}

/** A long job on a reading of its own. `what` follows the word "Reading". */
export function readingJob<T>(snapshot: Snapshot, what: string, job: (job: ReadingJob) => Promise<T>): Promise<T> {
  return snapshot.job({ kind: "import", label: `Reading ${what}` }, (_, control) =>
    withReading(snapshot, control, job),
  );
}

export function fileToRead(
  snapshot: Snapshot,
  file: File,
  { blob, sha256 }: FileCopy,
  sheet: string | null,
): FileToRead {
  const text = file instanceof PastedRange ? { encoding: "utf-8", delimiter: "\t" } : undefined;
  const now = snapshot.now();
  // A file that has no time of its own gives the present one, or 0.
  const hasOwnTime = file.lastModified > 0 && file.lastModified < now.getTime() && !text;
  const modifiedAt = hasOwnTime ? new Date(file.lastModified).toISOString() : undefined;
  return { name: file.name, blob, sha256, size: blob.size, importedAt: now.toISOString(), modifiedAt, sheet, text };
}

/** Cells as the workbook stores them, by references such as "B3". */
export function readCells(snapshot: Snapshot, file: File, sheet: string, references: string[]): Promise<SheetCell[]> {
  return withReading(snapshot, {}, ({ reading }) => reading.readCells(file, file.name, sheet, references));
}
