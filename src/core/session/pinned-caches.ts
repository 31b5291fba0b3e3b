import { isEngineTrouble } from "../../engine/errors.ts";
import { Tables } from "../../engine/tables.ts";
import { fragileVersions, pinnedRuns } from "../../model/format/needs.ts";
import { isFromFormat1, tablesIn, type PinnedTable } from "../../model/format/pinned-tables.ts";
import type { KeptRun } from "../../model/history/kept.ts";
import { valueCount } from "../../model/table.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { openTable } from "../open-table.ts";
import { digestOf } from "../pin-digests.ts";
import type { Snapshot } from "../snapshot.ts";
import { assetsOfRun, versionsInUse } from "./assets.ts";
import type { Session } from "./session.ts";
import type { ChangeAssets } from "./shedder.ts";
import { nodesIn } from "./undo-steps.ts";

/** A result of this many values takes hardly more room than an empty one, so the figures of a close stay as they were. */
const SMALL_RESULT = 10_000;

interface Round {
  change: ChangeAssets;
  failed: Set<string>;
  signal: AbortSignal;
}

/** The pin keeps it whether or not it could be rebuilt. */
function isShown({ node, info, isInReport }: PinnedTable): boolean {
  return isInReport || (node.kind === "cell" && valueCount(info) <= SMALL_RESULT);
}

/** The versions that every pin which has them could rebuild, and that nothing else has a use for. */
function spareVersions({ state, saver }: Session): Set<string> {
  const { runs, undo, redo } = state.value;
  const kept = new Set([...versionsInUse(state.value, nodesIn([...undo, ...redo])), ...fragileVersions(runs)]);
  const all = pinnedRuns(runs).flatMap((run) => {
    const fragile = Array.from(fragileVersions([run]), (version): AssetKey => `cache/${version}`);
    // A sender's SQL does not run unasked.
    const isWhole = !run.snapshot.received && [...assetsOfRun(run), ...fragile].every((asset) => saver.has(asset));
    return tablesIn(run.snapshot).map((table) => {
      if (isShown(table) || !isWhole) kept.add(table.info.version);
      return table.info.version;
    });
  });
  return new Set(all.filter((version) => !kept.has(version)));
}

/** Builds the table as if its cache file were gone, which rejects unless that gives the rows of its digest. */
async function rehearse(past: Snapshot, { node, info }: PinnedTable, signal: AbortSignal): Promise<void> {
  const tables = new Tables(past.engine);
  const readAsset: Snapshot["readAsset"] = async (asset) =>
    asset === `cache/${info.version}` ? undefined : past.readAsset(asset);
  await openTable({ ...past, tables, readAsset }, node, signal).finally(() => tables.close());
}

async function shedRun(session: Session, run: KeptRun, spare: Set<string>, round: Round): Promise<void> {
  const { saver } = session;
  const { change, failed, signal } = round;
  const isStored = ({ info }: PinnedTable): boolean => saver.has(`cache/${info.version}`) && !failed.has(info.version);
  const stored = tablesIn(run.snapshot).filter(isStored);
  const undigested = stored.filter(({ info }) => !saver.has(`digest/${info.version}`));
  const surplus = stored.filter(({ info }) => spare.has(info.version));
  if (undigested.length + surplus.length === 0) return;

  async function forEach(tables: PinnedTable[], work: (table: PinnedTable) => Promise<unknown>): Promise<void> {
    for (const table of tables.filter(isStored)) {
      signal.throwIfAborted();
      await work(table).catch((error: unknown) => {
        if (isEngineTrouble(error)) throw error;
        failed.add(table.info.version);
      });
    }
  }
  const { snapshot, close } = session.snapshot.openPast(run.id);
  try {
    await forEach(undigested, async (table) => {
      const digest = await digestOf(snapshot, table, signal, snapshot.engine.inBackground());
      await change(() => [new Map<AssetKey, string>([[`digest/${table.info.version}`, digest]]), []]);
    });
    if (isFromFormat1(run.snapshot)) await forEach(surplus, (table) => rehearse(snapshot, table, signal));
  } finally {
    await close();
    // A digest is no change of state, so the folder would not hear of it.
    if (undigested.some(({ info }) => saver.has(`digest/${info.version}`))) await saver.mirror?.look();
  }

  if (surplus.length === 0) return;
  await change(() => {
    // To the stored document, a table that is spare here may be a cell's only result.
    const stillSpare = saver.documentIsSaved ? spareVersions(session) : new Set();
    const versions = surplus
      .filter(isStored)
      .flatMap(({ info: { version } }) => (stillSpare.has(version) ? version : []));
    return [new Map(), versions.flatMap((version): AssetKey[] => [`cache/${version}`, `page/${version}`])];
  });
}

/**
 * Records a digest of each pinned table, which a rebuilt one must match, and then removes the cache files that earlier
 * pins can do without. Otherwise each month's pin would store all the months before it once more.
 */
export async function shedPinnedCaches(session: Session, round: Round): Promise<void> {
  const spare = spareVersions(session);
  // A sender's pin keeps all its tables, and their cache files are opened only when someone asks for them.
  const own = pinnedRuns(session.state.value.runs).filter(({ snapshot }) => !snapshot.received);
  for (const run of own) await shedRun(session, run, spare, round);
}
