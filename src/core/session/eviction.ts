import { dayOf, localClock } from "../../model/clock.ts";
import { analyse } from "../../model/freshness/analyse.ts";
import { listWorkspaces } from "../../storage/catalogue.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { WorkspaceStore } from "../../storage/workspace-store.ts";
import { lockName, type Host } from "../host.ts";
import { rebuildableVersions } from "./assets.ts";

export interface Cleared {
  bytes: number;
  /** The workspaces that were skipped because another tab has them. */
  inUse: string[];
}

/** Removes the cache files that can be rebuilt, and gives their size. The first rows stay, as they are small. */
export async function evict(store: WorkspaceStore, rebuildable: ReadonlySet<string>): Promise<number> {
  const keys = [...rebuildable].map((version): AssetKey => `cache/${version}`);
  const stored = keys.filter((key) => store.has(key));
  if (stored.length === 0) return 0;
  const blobs = await Promise.all(stored.map((key) => store.read(key).catch(() => undefined)));
  await store.changeAssets(new Map(), stored);
  return blobs.reduce<number>((sum, blob) => sum + (blob instanceof Blob ? blob.size : 0), 0);
}

/** Evicts in the chosen workspaces, deleted ones too, except where a tab is writing. */
export async function evictClosed(host: Host, isChosen: (id: string) => boolean): Promise<Cleared> {
  const cleared: Cleared = { bytes: 0, inUse: [] };
  for (const { id, name } of (await listWorkspaces(host.database)).filter((entry) => isChosen(entry.id))) {
    const release = await host.locks.tryAcquire(lockName(id));
    if (!release) {
      cleared.inUse.push(name);
      continue;
    }
    try {
      const store = new WorkspaceStore(host.database, id);
      // Without a readable document there is no telling what can be rebuilt.
      const contents = await store.load(name).catch(() => undefined);
      const today = dayOf(localClock(host.now()));
      if (!contents) continue;
      const analysis = analyse(contents.workspace, contents.outcomes, today);
      cleared.bytes += await evict(store, rebuildableVersions(analysis, contents.runs));
    } finally {
      release();
    }
  }
  return cleared;
}
