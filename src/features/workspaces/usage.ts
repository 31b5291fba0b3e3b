import { evictClosed, type Cleared } from "../../core/session/eviction.ts";
import type { Session } from "../../core/session/session.ts";
import { erasureDate, listWorkspaces, type WorkspaceEntry } from "../../storage/catalogue.ts";
import type { Database } from "../../storage/database.ts";
import { measureWorkspace, recordExport, type WorkspaceUse } from "../../storage/usage.ts";
import { WorkspaceStore } from "../../storage/workspace-store.ts";
import { costOf, type HistoryCost } from "../history/cost.ts";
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

/** Removes the cache tables that can be rebuilt, of one workspace or of all. */
export function clearCaches(manager: WorkspaceManager, id?: string): Promise<Cleared> {
  return manager.changes.run(async () => {
    const { session } = manager;
    const isChosen = (each: string): boolean => id === undefined || each === id;
    const isOwn = (each: string): boolean => each === session.id && !session.state.value.readOnly;
    const own = isChosen(session.id) && isOwn(session.id) ? await session.saver.clearCaches() : 0;
    const others = await evictClosed(manager.host, (each) => isChosen(each) && !isOwn(each));
    return { ...others, bytes: own + others.bytes };
  });
}

/** An export must work when storage does not, so a failure to note it is let go. */
export async function noteExported({ host, id }: Session): Promise<void> {
  await recordExport(host.database, id, host.now()).catch(() => undefined);
}
