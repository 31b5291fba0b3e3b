import { wantedAssets } from "../../core/session/assets.ts";
import { evictClosed, type Cleared } from "../../core/session/eviction.ts";
import type { Contents } from "../../model/format/format.ts";
import { isKept } from "../../model/history/kept.ts";
import { packRuns } from "../../model/history/packing.ts";
import { erasureDate, listWorkspaces, type WorkspaceEntry } from "../../storage/catalogue.ts";
import type { Database } from "../../storage/database.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { measureWorkspace, storedSize, type WorkspaceUse } from "../../storage/usage.ts";
import { WorkspaceStore } from "../../storage/workspace-store.ts";
import type { WorkspaceManager } from "./manager.ts";

interface Particulars {
  erasedAt?: string;
  /** The share of `bytes` that is history's. Absent where the workspace cannot be read. */
  history?: HistoryCost;
}

export interface StorageReport {
  /** Whether the browser has promised not to remove the data by itself. Undefined where it does not tell. */
  persistent: boolean | undefined;
  usage: number | undefined;
  quota: number | undefined;
  workspaces: (WorkspaceEntry & WorkspaceUse & Particulars)[];
}

export async function storageReport(manager: WorkspaceManager): Promise<StorageReport> {
  const { database, quota } = manager.host;
  await manager.session.saver.saveDocument().catch(() => undefined);
  const [persistent, estimate, entries] = await Promise.all([
    quota?.persisted().catch(() => undefined),
    quota?.estimate().catch(() => undefined),
    listWorkspaces(database),
  ]);
  const workspaces = await Promise.all(
    entries.map(async (entry) => ({
      ...entry,
      ...(await measureWorkspace(database, entry.id)),
      history: await storedHistoryCost(database, entry),
      erasedAt: erasureDate(entry)?.toISOString(),
    })),
  );
  return { persistent, usage: estimate?.usage, quota: estimate?.quota, workspaces };
}

async function storedHistoryCost(database: Database, { id, name }: WorkspaceEntry): Promise<HistoryCost | undefined> {
  const store = new WorkspaceStore(database, id);
  const contents = await store.load(name).catch(() => undefined);
  return contents && costOf(contents, (asset) => store.read(asset));
}

export async function askToPersist({ host }: WorkspaceManager): Promise<boolean> {
  return (await host.quota?.persist().catch(() => false)) ?? false;
}

/** Removes the cache tables that can be rebuilt, in every workspace. */
export function clearCaches(manager: WorkspaceManager): Promise<Cleared> {
  return manager.changes.run(async () => {
    const { session } = manager;
    const isOwn = (each: string): boolean => each === session.id && !session.state.value.readOnly;
    const own = isOwn(session.id) ? await session.saver.clearCaches() : 0;
    const others = await evictClosed(manager.host, (each) => !isOwn(each));
    return { ...others, bytes: own + others.bytes };
  });
}

export interface HistoryCost {
  keptRuns: number;
  pinnedRuns: number;
  /** What is stored only for the kept runs: earlier files, earlier cache tables, and the snapshots as JSON. */
  bytes: { files: number; caches: number; records: number };
  total: number;
}

export async function costOf(contents: Contents, read: (asset: AssetKey) => Promise<unknown>): Promise<HistoryCost> {
  const kept = contents.runs.filter(isKept);
  const records = packRuns(contents.runs).reduce((sum, { snapshot }) => sum + (snapshot ? storedSize(snapshot) : 0), 0);
  const bytes = { files: 0, caches: 0, records };
  const present = wantedAssets({ ...contents, runs: [] });
  const earlier = [...wantedAssets(contents)].filter((asset) => !present.has(asset));
  const sizes = await Promise.all(earlier.map((asset) => read(asset).then(storedSize, () => 0)));
  for (const [at, asset] of earlier.entries()) {
    bytes[asset.startsWith("file/") ? "files" : asset.startsWith("cache/") ? "caches" : "records"] += sizes[at];
  }
  const pinnedRuns = kept.filter(({ pin }) => pin !== undefined).length;
  return { keptRuns: kept.length, pinnedRuns, bytes, total: bytes.files + bytes.caches + bytes.records };
}
