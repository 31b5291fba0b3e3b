import { cancellation } from "../engine/errors.ts";
import type { FileToRead, Reading, Snapshot } from "../files/reading.ts";
import type { SourceFile } from "../model/recipe.ts";
import { holdingFile, type HeldFile } from "./held-file.ts";
import { PastedRange } from "./pasted-range.ts";
import type { Session, TaskControl } from "./session/session.ts";

export type { SourceReader } from "../files/reading.ts";

/** Planning takes about this share of an import's time, and loading the rest. */
export const PLANNING_SHARE = 0.5;

/** A reading, and the means to follow and cancel it. */
export interface ReadingJob {
  reading: Reading;
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

/** Cancelling closes the reading, which ends its worker in the middle of whatever it does. */
async function runJob<T>(
  source: Pick<HeldFile, "open" | "close">,
  { signal = new AbortController().signal, report }: Partial<TaskControl>,
  job: (job: ReadingJob) => Promise<T>,
): Promise<T> {
  if (signal.aborted) throw cancellation();
  const onProgress = (fraction: number): void => report?.({ fraction });
  const reading = source.open((fraction) => onProgress(fraction * PLANNING_SHARE));
  const close = (): void => source.close();
  signal.addEventListener("abort", close);
  try {
    return await job({ reading, signal, onProgress });
  } catch (error) {
    throw signal.aborted ? cancellation() : error;
  } finally {
    signal.removeEventListener("abort", close);
  }
}

/** Runs a job on a reading of its own. */
export function withReading<T>(
  session: Session,
  control: Partial<TaskControl>,
  job: (job: ReadingJob) => Promise<T>,
): Promise<T> {
  let reading: Reading | undefined;
  const open: HeldFile["open"] = (onProgress) => (reading = session.host.reader.start(onProgress));
  const close = (): void => reading?.close();
  return runJob({ open, close }, control, job).finally(close);
}

/** Runs an import as the session's long job. */
export async function importing<T>(
  session: Session,
  file: File,
  job: (job: ReadingJob, snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  session.assertWritable();
  return holdingFile(session, file, (held) =>
    session.work({ kind: "import", label: `Reading ${file.name}` }, (control) =>
      runJob(held, control, async (started) => job(started, await held.snapshot(started.reading))),
    ),
  );
}

export function fileToRead(session: Session, file: File, { blob, sha256 }: Snapshot, sheet: string | null): FileToRead {
  const text = file instanceof PastedRange ? { encoding: "utf-8", delimiter: "\t" } : undefined;
  const now = session.host.now();
  // A file that has no time of its own gives the present one, or 0.
  const hasOwnTime = file.lastModified > 0 && file.lastModified < now.getTime() && !text;
  const modifiedAt = hasOwnTime ? new Date(file.lastModified).toISOString() : undefined;
  return { name: file.name, blob, sha256, size: blob.size, importedAt: now.toISOString(), modifiedAt, sheet, text };
}

/** A source's files with their stored bytes. */
export function storedFiles(session: Session, files: readonly SourceFile[]): Promise<FileToRead[]> {
  return Promise.all(files.map(async (file) => ({ ...file, blob: await session.file(file) })));
}
