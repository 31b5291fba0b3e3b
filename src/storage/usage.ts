import type { Database } from "./database.ts";
import { recordKey } from "./keys.ts";

export interface WorkspaceUse {
  copiedAt?: string;
  /** `records` is the size as JSON, since the browser does not tell its own. */
  bytes: { files: number; caches: number; records: number };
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
    if (record === "exported" && typeof value === "string") use.copiedAt = value;
  }
  return use;
}
