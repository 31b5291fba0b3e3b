import type { FileCopy, Reading, SourceReader } from "../files/reading.ts";
import type { SourceFile } from "../model/recipe.ts";

const MOST_IDLE = 3;
/** Beside more rows than this, opening a workbook costs little, and a reading that stays holds much memory. */
const MOST_ROWS = 50_000;

export type FileRead = Pick<SourceFile, "sha256" | "sheet" | "rowCount">;

export function rowsIn(files: readonly FileRead[]): number {
  return files.reduce((sum, { rowCount }) => sum + rowCount, 0);
}

/** A reading that several jobs use in turn. It starts when it is first needed, and again after it was closed. */
export class HeldReading {
  readonly #reader: SourceReader;
  readonly #copies = new Map<File | string, FileCopy>();
  #reading: Reading | undefined;
  #onProgress: ((fraction: number) => void) | undefined;

  constructor(reader: SourceReader) {
    this.#reader = reader;
  }

  /** Progress goes to whoever asked last. */
  open(onProgress = this.#onProgress): Reading {
    this.#onProgress = onProgress;
    return (this.#reading ??= this.#reader.start((fraction) => this.#onProgress?.(fraction)));
  }

  /** Reads and hashes the file known by `key`, unless this reading has. Its plans then use those very bytes. */
  async copy(key: File | string, file: Blob, name: string): Promise<FileCopy> {
    const copy = this.#copies.get(key) ?? (await this.open().copy(file, name));
    this.#copies.set(key, copy);
    return copy;
  }

  copyOf(key: File | string): FileCopy | undefined {
    return this.#copies.get(key);
  }

  close(): void {
    this.#reading?.close();
    this.#reading = undefined;
    this.#copies.clear();
  }
}

/** Keeps the reading of a workbook for a moment, since the source of its next sheet often follows. */
export class ReadingPool {
  static readonly idleMs: number = 2000;
  readonly #reader: SourceReader;
  readonly #idle = new Map<File | string, { held: HeldReading; timer: ReturnType<typeof setTimeout> }>();

  constructor(reader: SourceReader) {
    this.#reader = reader;
  }

  /** The reading that was left under `key`, or a new one. Nobody else gets it until it is released. */
  take(key: File | string): HeldReading {
    const idle = this.#idle.get(key);
    this.#idle.delete(key);
    clearTimeout(idle?.timer);
    return idle?.held ?? new HeldReading(this.#reader);
  }

  /** `read` is the files of the source that it read without a fault. Unless they are small sheets, it closes at once. */
  release(key: File | string, held: HeldReading, read: readonly FileRead[]): void {
    if (read.length === 0 || read.some(({ sheet }) => sheet === null) || rowsIn(read) > MOST_ROWS) return held.close();
    this.take(key).close();
    const [oldest] = this.#idle.keys();
    if (this.#idle.size >= MOST_IDLE) this.take(oldest).close();
    this.#idle.set(key, { held, timer: setTimeout(() => this.take(key).close(), ReadingPool.idleMs) });
  }

  close(): void {
    for (const key of this.#idle.keys()) this.take(key).close();
  }
}

const pools = new WeakMap<SourceReader, ReadingPool>();

/** The pool that all of a tab's jobs share. */
export function poolOf(reader: SourceReader): ReadingPool {
  const pool = pools.get(reader) ?? new ReadingPool(reader);
  pools.set(reader, pool);
  return pool;
}
