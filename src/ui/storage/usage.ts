import type { StorageReport } from "../../features/workspaces/usage.ts";

export type Stored = StorageReport["workspaces"][number];

export function totalBytes({ bytes }: Stored): number {
  return bytes.files + bytes.caches + bytes.records;
}
