import { messageOf, Refusal } from "../model/refusal.ts";

/** Writes that take effect together or not at all. */
export interface WriteBatch {
  /** The batch is refused unless the record at `key` has this revision. A missing record has revision 0. */
  expect?: { key: string; revision: number };
  puts: [key: string, value: unknown][];
  deletes: string[];
}

export interface Database {
  get(key: string): Promise<unknown>;
  /** The keys that start with `prefix`, in order. */
  keys(prefix: string): Promise<string[]>;
  /** The records under each prefix, in key order, as they all were at one moment. */
  entries(...prefixes: string[]): Promise<[key: string, value: unknown][]>;
  /** Resolves only once the writes are durable. */
  commit(batch: WriteBatch): Promise<void>;
}

export function revisionOf(record: unknown): number {
  return typeof record === "object" && record !== null && "revision" in record ? Number(record.revision) : 0;
}

/** `head` is the record that was found in place of the expected one. */
export function conflict(head: unknown): Refusal {
  const cause =
    head === undefined
      ? "The browser's storage has been cleared, so all that is left of this workspace is in this tab"
      : "Another tab has changed this workspace, so the work done here is only in this tab";
  return new Refusal("conflict", `${cause}. Save it as a new workspace, or export a bundle.`);
}

/** A full disk can arrive as a bare abort, with no error to name it. */
export function writeFailure(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  const cause = isFull
    ? "The browser's storage is full"
    : `The browser's storage refused the write${error ? ` (${messageOf(error)})` : ""}, perhaps because the disk is full`;
  return new Refusal(
    isFull ? "storage-full" : "storage-failed",
    `${cause}. Your work is still in this tab: export a bundle, or free some space.`,
    { cause: error },
  );
}

/** Stands in where IndexedDB is unavailable. What it holds ends with the page. */
export function memoryDatabase(): Database {
  const records = new Map<string, unknown>();
  const keys = (prefix: string): string[] => [...records.keys()].filter((key) => key.startsWith(prefix)).sort();
  return {
    get: async (key) => records.get(key),
    keys: async (prefix) => keys(prefix),
    entries: async (...prefixes) => prefixes.flatMap(keys).map((key) => [key, records.get(key)]),
    async commit({ expect, puts, deletes }): Promise<void> {
      if (expect && revisionOf(records.get(expect.key)) !== expect.revision) throw conflict(records.get(expect.key));
      for (const key of deletes) records.delete(key);
      for (const [key, value] of puts) records.set(key, value);
    },
  };
}
