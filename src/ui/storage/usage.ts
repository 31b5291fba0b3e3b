import type { StorageReport } from "../../features/workspaces/usage.ts";

export type WorkspaceUsage = StorageReport["workspaces"][number];

export function totalBytes({ bytes }: WorkspaceUsage): number {
  return bytes.files + bytes.caches + bytes.records;
}
