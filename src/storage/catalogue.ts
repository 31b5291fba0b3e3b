import * as v from "valibot";
import { revisionOf, type Database } from "./database.ts";
import { headKey, HEADS, LAST_OPENED, recordKey } from "./keys.ts";

export interface WorkspaceEntry {
  id: string;
  name: string;
  updatedAt: string;
  deletedAt?: string;
}

const KEPT_AFTER_DELETION_MS = 30 * 24 * 60 * 60 * 1000;

// A damaged head must not hide the workspace behind it, nor the others.
export const HeadSchema = v.fallback(
  v.object({ name: v.string(), updatedAt: v.string(), deletedAt: v.optional(v.string()) }),
  {
    name: "Unreadable workspace",
    updatedAt: "",
  },
);

/** The most recently changed first, deleted ones included. */
export async function listWorkspaces(database: Database): Promise<WorkspaceEntry[]> {
  const heads = await database.entries(HEADS);
  return heads
    .map(([key, head]) => ({ id: key.slice(HEADS.length), ...v.parse(HeadSchema, head) }))
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

export async function presenceOf(database: Database, id: string): Promise<"present" | "deleted" | "gone"> {
  const head = await database.get(headKey(id));
  if (head === undefined) return "gone";
  return v.parse(HeadSchema, head).deletedAt === undefined ? "present" : "deleted";
}

/** With no date, restores it. The caller holds the workspace's lock. */
export async function markDeleted(database: Database, id: string, now: Date | undefined): Promise<void> {
  const head = await database.get(headKey(id));
  const marked = { ...v.parse(HeadSchema, head), revision: revisionOf(head), deletedAt: now?.toISOString() };
  await database.commit({ puts: [[headKey(id), marked]], deletes: [] });
}

export function erasureDate({ deletedAt }: WorkspaceEntry): Date | undefined {
  const time = Date.parse(deletedAt ?? "");
  return Number.isNaN(time) ? undefined : new Date(time + KEPT_AFTER_DELETION_MS);
}

export async function eraseRecords(database: Database, id: string): Promise<void> {
  await database.commit({ puts: [], deletes: [headKey(id), ...(await database.keys(recordKey(id, "")))] });
}

export async function lastOpened(database: Database): Promise<string | undefined> {
  const id = await database.get(LAST_OPENED);
  return typeof id === "string" ? id : undefined;
}

export function rememberOpened(database: Database, id: string): Promise<void> {
  return database.commit({ puts: [[LAST_OPENED, id]], deletes: [] });
}
