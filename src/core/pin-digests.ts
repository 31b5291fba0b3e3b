import { isCancellation } from "../engine/errors.ts";
import { rowDigest } from "../engine/row-digest.ts";
import { pinnedRuns } from "../model/format/needs.ts";
import { tablesIn, type Digests, type PinnedTable } from "../model/format/pinned-tables.ts";
import type { SourceRun } from "../model/history/runs.ts";
import { hasRowOrigins } from "../model/kinds.ts";
import type { TableInfo } from "../model/table.ts";
import { openCached } from "./open-cache.ts";
import type { Snapshot } from "./snapshot.ts";

/** A folder asks for all of them at every save. */
const known = new WeakMap<TableInfo, string>();

/** Of the rows as they are stored. It rejects where they are not, since rebuilt rows vouch for nothing. */
export async function digestOf(
  past: Snapshot,
  { node, info }: PinnedTable,
  signal: AbortSignal,
  engine = past.engine,
): Promise<string> {
  const table = (await openCached(past, info, hasRowOrigins(node))) && past.tables.find(info.version);
  if (!table) throw new Error(`The cache file of ${node.name} cannot be opened.`);
  return rowDigest(engine, table, info, signal);
}

/** Those that storage has of the pinned runs. */
export async function storedDigests({ readAsset }: Snapshot, runs: readonly SourceRun[]): Promise<Digests> {
  const digests: Digests = {};
  for (const { snapshot } of pinnedRuns(runs)) {
    const reads = tablesIn(snapshot).map(async ({ info }) => {
      const digest = known.get(info) ?? (await readAsset(`digest/${info.version}`).catch(() => undefined));
      if (typeof digest !== "string") return;
      known.set(info, digest);
      digests[info.version] = digest;
    });
    await Promise.all(reads);
  }
  return digests;
}

/** With those that are not stored yet, as when a backup follows a pin at once. No table's fault stands in the way. */
export async function allDigests(live: Snapshot, runs: readonly SourceRun[], signal: AbortSignal): Promise<Digests> {
  const digests = await storedDigests(live, runs);
  for (const { id, snapshot } of pinnedRuns(runs)) {
    const missing = snapshot.received ? [] : tablesIn(snapshot).filter(({ info }) => !(info.version in digests));
    // It may have been unpinned meanwhile.
    if (missing.length === 0 || !pinnedRuns(live.present().runs).some((run) => run.id === id)) continue;
    const past = live.openPast(id);
    try {
      for (const table of missing) {
        await digestOf(past.snapshot, table, signal).then(
          (digest) => (digests[table.info.version] = digest),
          (error: unknown) => {
            if (isCancellation(error)) throw error;
          },
        );
      }
    } finally {
      await past.close();
    }
  }
  return digests;
}
