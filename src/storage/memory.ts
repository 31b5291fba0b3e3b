import { revisionOf, type Database } from "./database.ts";
import { conflict } from "./failures.ts";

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
