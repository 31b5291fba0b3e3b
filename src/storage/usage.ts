import type { Database } from "./database.ts";
import { recordKey } from "./keys.ts";

export interface WorkspaceUse {
  exportedAt?: string;
  /** `records` is the size as JSON, since the browser does not tell its own. */
  bytes: { files: number; caches: number; records: number };
}

// Beside the document, so that a read-only tab can note its export too.
const EXPORTED = "exported";

export function recordExport(database: Database, workspace: string, now: Date): Promise<void> {
  return database.commit({ puts: [[recordKey(workspace, EXPORTED), now.toISOString()]], deletes: [] });
}

export function storedSize(value: unknown): number {
  return value instanceof Blob ? value.size : (JSON.stringify(value)?.length ?? 0);
}

export async function measureWorkspace(database: Database, workspace: string): Promise<WorkspaceUse> {
  const use: WorkspaceUse = { bytes: { files: 0, caches: 0, records: 0 } };
  const prefix = recordKey(workspace, "");
  for (const [key, value] of await database.entries(prefix)) {
    const record = key.slice(prefix.length);
    const kind = record.startsWith("file/") ? "files" : record.startsWith("cache/") ? "caches" : "records";
    use.bytes[kind] += storedSize(value);
    if (record === EXPORTED && typeof value === "string") use.exportedAt = value;
  }
  return use;
}
