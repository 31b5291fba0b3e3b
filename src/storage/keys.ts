/**
 * Every record of a workspace but its head lies under the workspace's id, its files included. So clean-up in one
 * workspace cannot reach what another needs.
 */
export const HEADS = "head/";
export const LAST_OPENED = "setting/last-opened";

/** An original file by its SHA-256, and a cache table, its first rows or the digest of its rows by the table's version. */
export type AssetKind = "file" | "cache" | "page" | "digest";
export type AssetKey = `${AssetKind}/${string}`;

export function headKey(workspace: string): string {
  return `${HEADS}${workspace}`;
}

export function recordKey(workspace: string, record: string): string {
  return `workspace/${workspace}/${record}`;
}

export function runRecord(index: number): string {
  return `run/${String(index).padStart(8, "0")}`;
}
