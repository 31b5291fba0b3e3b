import type { Host } from "../core/host.ts";
import { Engine } from "../engine/engine.ts";
import { memoryDatabase } from "../storage/database.ts";
import { indexedDatabase } from "../storage/indexed-db.ts";
import { LAST_OPENED } from "../storage/keys.ts";
import { browserDriver } from "./browser-driver.ts";
import { broadcastChannel, tabMemory, webLocks } from "./browser-tabs.ts";
import { createWorkerReader } from "./file-reader.ts";

/** A browser that blocks site data throws on first use of IndexedDB, or has none. */
async function storage(): Promise<Pick<Host, "database" | "durable" | "locks">> {
  try {
    const database = indexedDatabase();
    await database.keys(LAST_OPENED);
    return { database, durable: true, locks: webLocks };
  } catch {
    // No other tab can see this one's memory, and such a browser refuses locks too.
    const locks: Host["locks"] = { tryAcquire: async () => () => undefined, isHeld: async () => false };
    return { database: memoryDatabase(), durable: false, locks };
  }
}

export async function browserHost(): Promise<Host> {
  const manager = navigator.storage as Partial<StorageManager> | undefined;
  return {
    ...(await storage()),
    engine: new Engine(browserDriver),
    reader: createWorkerReader(),
    channel: broadcastChannel(),
    tab: tabMemory,
    quota: manager?.persist && manager.estimate ? navigator.storage : undefined,
    async drawLineage(analysis, only) {
      const [{ lineagePicture }, { layOut }] = await Promise.all([
        import("./lineage-picture.ts"),
        import("../ui/graph/drawing/elk-worker.ts"),
      ]);
      return lineagePicture(analysis, only, layOut);
    },
    now: () => new Date(),
  };
}
