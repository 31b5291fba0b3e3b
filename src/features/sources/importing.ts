import { runJob, withReading, type ReadingJob, type SourceReader } from "../../core/reading-job.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { FileCopy, FileToRead, Reading, SheetCell } from "../../files/reading.ts";
import { PastedRange } from "./pasted-range.ts";

/** A file that was handed over, and its reading, which starts when it is first needed. */
class HeldFile {
  holders = 0;
  readonly #reader: SourceReader;
  readonly #file: File;
  #reading: Reading | undefined;
  #copy: Promise<FileCopy> | undefined;
  #onProgress: ((fraction: number) => void) | undefined;

  constructor(reader: SourceReader, file: File) {
    this.#reader = reader;
    this.#file = file;
  }

  /** Progress goes to whoever asked last. */
  open(onProgress: (fraction: number) => void): Reading {
    this.#onProgress = onProgress;
    return (this.#reading ??= this.#reader.start((fraction) => this.#onProgress?.(fraction)));
  }

  copy(reading: Reading): Promise<FileCopy> {
    return (this.#copy ??= reading.copy(this.#file, this.#file.name));
  }

  close(): void {
    this.#reading?.close();
    this.#reading = this.#copy = undefined;
  }
}

const heldFiles = new Map<File, HeldFile>();

/** The imports of `file` during `work` share one reading, so that a question between them costs no second parse. */
export async function holdingFile<T>(snapshot: Snapshot, file: File, work: (held: HeldFile) => Promise<T>): Promise<T> {
  const held = heldFiles.get(file) ?? new HeldFile(snapshot.reader, file);
  heldFiles.set(file, held);
  held.holders++;
  try {
    return await work(held);
  } finally {
    if (--held.holders === 0) {
      heldFiles.delete(file);
      held.close();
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
      runJob(held, control, async (started) => job(started, await held.copy(started.reading))),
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
