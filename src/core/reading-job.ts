import { cancellation } from "../engine/errors.ts";
import type { FileToRead, Reading } from "../files/reading.ts";
import { isKept, notKept } from "../model/history/kept.ts";
import type { SourceFile } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import type { TaskControl } from "./jobs.ts";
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
  let reading: Reading | undefined;
  const open = (onProgress: (fraction: number) => void): Reading => (reading = reader.start(onProgress));
  const close = (): void => reading?.close();
  return runJob({ open, close }, control, job).finally(close);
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
  return Promise.all(files.map(async (file) => ({ ...file, blob: await readOriginal(snapshot, file) })));
}
