import { cancellation } from "../engine/errors.ts";
import type { FileToRead, Reading } from "../files/reading.ts";
import { isKept, notKept } from "../model/history/kept.ts";
import type { SourceFile } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import type { TaskControl } from "./jobs.ts";
import { HeldReading, poolOf, type FileRead } from "./reading-pool.ts";
import type { Snapshot } from "./snapshot.ts";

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
export async function runJob<T>(
  source: { open(onProgress: (fraction: number) => void): Reading; close(): void },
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
  { reader }: Snapshot,
  control: Partial<TaskControl>,
  job: (job: ReadingJob) => Promise<T>,
): Promise<T> {
  const held = new HeldReading(reader);
  return runJob(held, control, job).finally(() => held.close());
}

/** Runs a job on one source's stored files. The sources of a workbook's sheets get the same reading, one after another. */
export async function withReadingOf<T>(
  { reader }: Snapshot,
  files: readonly FileRead[],
  control: Partial<TaskControl>,
  job: (job: ReadingJob, held: HeldReading) => Promise<T>,
  pool = poolOf(reader),
): Promise<T> {
  const key = [...new Set(files.map(({ sha256 }) => sha256))].join();
  const held = pool.take(key);
  try {
    const result = await runJob(held, control, (started) => job(started, held));
    pool.release(key, held, files);
    return result;
  } catch (error) {
    held.close();
    throw error;
  }
}

/** An original file's bytes. */
export async function readOriginal(
  snapshot: Snapshot,
  { sha256, name }: { sha256: string; name: string },
): Promise<Blob> {
  const blob = await snapshot.readAsset(`file/${sha256}`);
  if (blob instanceof Blob) return blob;
  const { past } = snapshot;
  if (past && !snapshot.present().runs.some((run) => run.id === past.id && isKept(run))) throw notKept(past);
  throw new Refusal("file-gone", `The stored copy of ${name} is gone. Give its source the file again.`);
}

/** A source's files with their stored bytes. */
export function storedFiles(snapshot: Snapshot, files: readonly SourceFile[]): Promise<FileToRead[]> {
  const blobs = new Map<string, Promise<Blob>>();
  return Promise.all(
    files.map(async (file) => {
      const blob = blobs.get(file.sha256) ?? readOriginal(snapshot, file);
      blobs.set(file.sha256, blob);
      return { ...file, blob: await blob };
    }),
  );
}
