import { cardsOf } from "../../../model/cards.ts";
import { irreplaceableTables, keptFiles, pinnedVersions } from "../../../model/format/needs.ts";
import { dispensableVersions } from "../../../model/format/pinned-tables.ts";
import { asRecordOnly, isKept } from "../../../model/history/kept.ts";
import { repeatedTyped } from "../../../model/history/packed-typed.ts";
import { packRuns } from "../../../model/history/packing.ts";
import { withoutRuns } from "../../../model/history/retention.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { allFiles, tableOf } from "../../../model/kinds.ts";
import { memoize } from "../../../model/memoize.ts";
import { counted, listSome } from "../../../model/wording.ts";
import { withFilesAtHand } from "./gather.ts";
import { LIMITS } from "./limits.ts";
import type { Bundle } from "./manifest.ts";
import { manifestText, runsText } from "./write.ts";

type Limit = keyof typeof LIMITS;

/** Well over a manifest's lines for one entry. */
const ROOM_PER_ENTRY = 1024;

/** One way to make a bundle smaller, by leaving out the first `count` of `most` things. */
interface Cut {
  most: number;
  without(count: number): Bundle;
  words(count: number): string;
}

async function sizeOf(text: () => Promise<string>): Promise<number> {
  try {
    return new Blob([await text()]).size;
  } catch (error) {
    // It is longer than any string can be.
    if (error instanceof RangeError) return Infinity;
    throw error;
  }
}

function entriesOf({ contents, files, caches }: Bundle): number {
  return contents.workspace.nodes.length + files.size + caches.size + 2;
}

// A bundle is measured against several limits, and again after each cut.
const runsSize = memoize((runs: readonly SourceRun[]) => sizeOf(() => runsText(runs)));
const stateSize = memoize((contents: Bundle["contents"]) => sizeOf(() => manifestText(contents, [], new Date(0))));

async function manifestSize(bundle: Bundle): Promise<number> {
  return (await stateSize(bundle.contents)) + entriesOf(bundle) * ROOM_PER_ENTRY;
}

async function bytesOf(bundle: Bundle): Promise<number> {
  const blobs = [...bundle.files.values(), ...bundle.caches.values()].reduce((sum, { size }) => sum + size, 0);
  const runs = Math.min(await runsSize(bundle.contents.runs), LIMITS.json.most);
  // The files of SQL and Markdown repeat a part of the manifest.
  return blobs + runs + 2 * Math.min(await manifestSize(bundle), LIMITS.json.most);
}

const AMOUNTS: Record<Exclude<Limit, "nodes">, (bundle: Bundle) => number | Promise<number>> = {
  keptRuns: ({ contents }) => contents.runs.filter(isKept).length,
  repeatedTyped: ({ contents }) => repeatedTyped(packRuns(contents.runs)),
  json: ({ contents }) => runsSize(contents.runs),
  entries: entriesOf,
  bytes: bytesOf,
};

const omitting = (blobs: ReadonlyMap<string, Blob>, keys: readonly string[]): Map<string, Blob> => {
  const rest = new Map(blobs);
  for (const key of keys) rest.delete(key);
  return rest;
};

/** Without the files and tables that only the other runs needed. */
function withRuns({ contents, files, caches }: Bundle, runs: SourceRun[]): Bundle {
  const { workspace, outcomes } = contents;
  const needed = new Set([
    ...allFiles(workspace).map(({ sha256 }) => sha256),
    ...workspace.nodes.map((node) => tableOf(node, outcomes)?.version),
    ...keptFiles(runs).keys(),
    ...irreplaceableTables(runs).keys(),
    ...pinnedVersions(runs),
  ]);
  const only = (blobs: ReadonlyMap<string, Blob>): Map<string, Blob> =>
    new Map([...blobs].filter(([key]) => needed.has(key)));
  return { contents: { ...contents, runs }, files: only(files), caches: only(caches) };
}

/** The oldest come first, and of those the mere records, with the pinned last. */
function leastWanted(runs: readonly SourceRun[]): SourceRun[] {
  const worth = (run: SourceRun): number => Number(isKept(run)) + Number(run.pin !== undefined);
  return runs.toSorted((a, b) => worth(a) - worth(b));
}

function runsInWords(runs: SourceRun[]): string {
  const pins = runs.flatMap(({ pin }) => (pin === undefined ? [] : `“${pin}”`));
  return counted(runs.length, "old run") + (pins.length > 0 ? `, among them ${listSome(pins)}` : "");
}

function spareCaches(bundle: Bundle, rebuildable: ReadonlySet<string>): Cut {
  const versions = [...bundle.caches.keys()].filter((version) => rebuildable.has(version));
  return {
    most: versions.length,
    without: (count) => ({ ...bundle, caches: omitting(bundle.caches, versions.slice(0, count)) }),
    words: (count) => `${counted(count, "cache table")}, which a run makes again`,
  };
}

/** A pin without them is better than none. */
function pinnedResults(bundle: Bundle): Cut {
  const { outcomes, runs } = bundle.contents;
  const versions = dispensableVersions(runs);
  // A cell that was edited since has no other copy.
  for (const { result } of Object.values(outcomes)) if (result) versions.delete(result.table.version);
  const words = (count: number): string => `${counted(count, "result")} of pinned runs, to be rebuilt when needed`;
  return { ...spareCaches(bundle, versions), words };
}

function snapshots(bundle: Bundle): Cut {
  const { runs } = bundle.contents;
  const kept = leastWanted(runs.filter(isKept));
  return {
    most: kept.length,
    without(count): Bundle {
      const gone = new Set(kept.slice(0, count));
      return withRuns(
        bundle,
        runs.map((run) => (gone.has(run) ? asRecordOnly(run) : run)),
      );
    },
    words: (count) => `all but the record of ${runsInWords(kept.slice(0, count))}`,
  };
}

function records(bundle: Bundle): Cut {
  const { runs } = bundle.contents;
  const order = leastWanted(runs);
  return {
    most: order.length,
    without: (count) => withRuns(bundle, withoutRuns(runs, new Set(order.slice(0, count)))),
    words: (count) => runsInWords(order.slice(0, count)),
  };
}

function largest(bundle: Bundle): Cut {
  const { workspace, outcomes } = bundle.contents;
  const keys = [...bundle.files, ...bundle.caches].sort(([, a], [, b]) => b.size - a.size).map(([key]) => key);
  const names = new Map([
    ...workspace.nodes.map((node) => [tableOf(node, outcomes)?.version, `the stored rows of ${node.name}`] as const),
    ...allFiles(workspace).map(({ sha256, name }) => [sha256, name] as const),
  ]);
  return {
    most: keys.length,
    without(count): Bundle {
      const [files, caches] = [bundle.files, bundle.caches].map((blobs) => omitting(blobs, keys.slice(0, count)));
      return { contents: withFilesAtHand(bundle.contents, files), files, caches };
    },
    words: (count) =>
      `${listSome(keys.slice(0, count).flatMap((key) => names.get(key) ?? []))}. A source that lacks a file waits for it, so keep your own copy`,
  };
}

/** The least count that fits, or `most` where none does. */
async function leastFitting(most: number, fits: (count: number) => Promise<boolean>): Promise<number> {
  let [low, high] = [1, most];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (await fits(middle)) high = middle;
    else low = middle + 1;
  }
  return high;
}

/**
 * Leaves out the least that brings a bundle within the limits for opening, and says what. It never refuses, since
 * this may be the only backup. `rebuildable` are the versions of the tables that can be made again.
 */
export async function fitToLimits(
  whole: Bundle,
  rebuildable: ReadonlySet<string>,
): Promise<{ bundle: Bundle; remarks: string[] }> {
  const room = [(bundle: Bundle): Cut => spareCaches(bundle, rebuildable), pinnedResults, snapshots, largest];
  const cuts = { keptRuns: [snapshots], repeatedTyped: [snapshots], json: [records], entries: room, bytes: room };
  const remarks: string[] = [];
  let bundle = whole;
  for (const limit of ["keptRuns", "repeatedTyped", "json", "entries", "bytes"] as const) {
    const fits = async (smaller: Bundle): Promise<boolean> => (await AMOUNTS[limit](smaller)) <= LIMITS[limit].most;
    for (const way of cuts[limit]) {
      if (await fits(bundle)) break;
      const cut = way(bundle);
      if (cut.most === 0) continue;
      const count = await leastFitting(cut.most, (each) => fits(cut.without(each)));
      bundle = cut.without(count);
      remarks.push(`A bundle may hold ${LIMITS[limit].words}, so this one leaves out ${cut.words(count)}.`);
    }
  }
  const isLong = (await manifestSize(bundle)) > LIMITS.json.most;
  if (isLong || cardsOf(bundle.contents.workspace).length > LIMITS.nodes.most) {
    remarks.push(
      `It holds more than ${LIMITS[isLong ? "json" : "nodes"].words}, so Whence will ask before opening it.`,
    );
  }
  return { bundle, remarks };
}
