import type { Channel, Host, Locks, TabMessage } from "../core/host.ts";
import { Engine } from "../engine/engine.ts";
import { memoryDatabase } from "../storage/database.ts";
import { indexedDatabase } from "../storage/indexed-db.ts";
import { LAST_OPENED } from "../storage/keys.ts";
import { browserDriver } from "./browser-driver.ts";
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
    // The graph's layout is in ui/, which no feature may import.
    async drawLineage(analysis, only) {
      const [{ lineagePicture }, { layOut }] = await Promise.all([
        import("./lineage-picture.ts"),
        import("../ui/graph/drawing/elk-worker.ts"),
      ]);
      return lineagePicture(analysis, only, layOut);
    },
    drawPng: async (svg, width, height) => (await import("./png.ts")).drawPng(svg, width, height),
    gzipApart: async (pieces) => (await import("./gzip.ts")).gzipInWorker(pieces),
    now: () => new Date(),
  };
}

/** A page that is reloading holds its locks for a moment longer. */
const LOCK_WAIT_MS = 500;
const TAB_WORKSPACE = "whence-workspace";

function request(name: string, options: LockOptions): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    navigator.locks
      .request(name, options, (lock) => (lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined)))
      .catch(() => resolve(undefined));
  });
}

const webLocks: Locks = {
  async tryAcquire(name, until) {
    if (until) return request(name, { signal: until });
    // Asked without a deadline first, which a busy page could miss although the lock is free.
    return (await request(name, { ifAvailable: true })) ?? request(name, { signal: AbortSignal.timeout(LOCK_WAIT_MS) });
  },
  async isHeld(name) {
    const { held = [] } = await navigator.locks.query();
    return held.some((lock) => lock.name === name);
  },
};

function broadcastChannel(): Channel {
  const channel = new BroadcastChannel("whence/workspaces");
  return {
    post: (message) => channel.postMessage(message),
    listen(listener) {
      const hear = ({ data }: MessageEvent<TabMessage>): void => listener(data);
      channel.addEventListener("message", hear);
      return () => channel.removeEventListener("message", hear);
    },
  };
}

/** Where site data is blocked, even naming sessionStorage throws. */
function ifAllowed<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const tabMemory: Host["tab"] = {
  recall: () => ifAllowed(() => sessionStorage.getItem(TAB_WORKSPACE)) ?? undefined,
  remember: (id) => ifAllowed(() => sessionStorage.setItem(TAB_WORKSPACE, id)),
};
