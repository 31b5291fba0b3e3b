import type { Reading, Snapshot } from "../files/reading.ts";
import type { Session } from "./session/session.ts";

/** A file that was handed over, and its reading, which starts when it is first needed. */
export class HeldFile {
  holders = 0;
  readonly #session: Session;
  readonly #file: File;
  #reading: Reading | undefined;
  #snapshot: Promise<Snapshot> | undefined;
  #onProgress: ((fraction: number) => void) | undefined;

  constructor(session: Session, file: File) {
    this.#session = session;
    this.#file = file;
  }

  /** Progress goes to whoever asked last. */
  open(onProgress: (fraction: number) => void): Reading {
    this.#onProgress = onProgress;
    return (this.#reading ??= this.#session.host.reader.start((fraction) => this.#onProgress?.(fraction)));
  }

  snapshot(reading: Reading): Promise<Snapshot> {
    return (this.#snapshot ??= reading.snapshot(this.#file, this.#file.name));
  }

  close(): void {
    this.#reading?.close();
    this.#reading = this.#snapshot = undefined;
  }
}

const heldFiles = new WeakMap<Session, Map<File, HeldFile>>();

/** The imports of `file` during `work` share one reading, so that a question between them costs no second parse. */
export async function holdingFile<T>(session: Session, file: File, work: (held: HeldFile) => Promise<T>): Promise<T> {
  const files = heldFiles.get(session) ?? new Map<File, HeldFile>();
  const held = files.get(file) ?? new HeldFile(session, file);
  heldFiles.set(session, files.set(file, held));
  held.holders++;
  try {
    return await work(held);
  } finally {
    if (--held.holders === 0) {
      files.delete(file);
      held.close();
    }
  }
}
