import { memoize } from "../memoize.ts";
import { Refusal } from "../refusal.ts";
import { findNode, type NodeId, type Workspace } from "../workspace.ts";
import { isKept } from "./kept.ts";
import { packRuns, type PackedRun } from "./packing.ts";
import type { SourceRun } from "./runs.ts";
import type { SourceRecord } from "./source-records.ts";

/** Bytes are those of the packed runs as JSON. Together these keep any history within what a bundle may hold. */
export const RETENTION = { records: 500, recordBytes: 10e6, pins: 400, pinnedBytes: 50e6, allBytes: 80e6 };
export type Retention = typeof RETENTION;

const sizeOf = memoize((packed: PackedRun) => new TextEncoder().encode(JSON.stringify(packed)).length);

function sizeOfPinned(packed: readonly PackedRun[]): number {
  return packed.reduce((sum, run) => sum + (run.pin === undefined ? 0 : sizeOf(run)), 0);
}

/** Pinned runs never go, so they have to stop short of what a backup can hold. */
export function checkRoomForPins(runs: readonly SourceRun[], most = RETENTION): void {
  const pinned = runs.filter(({ pin }) => pin !== undefined);
  if (pinned.length <= most.pins && sizeOfPinned(packRuns(pinned)) <= most.pinnedBytes) return;
  throw new Refusal(
    "too-large",
    `A workspace can have ${most.pins} pinned runs, with ${most.pinnedBytes / 1e6} MB of SQL and records, so that it can always be backed up. Unpin another run first.`,
  );
}

/** The runs without the old ones that there is no room for. */
export function retained(runs: readonly SourceRun[], workspace: Workspace, most = RETENTION): readonly SourceRun[] {
  const surplus = surplusOf(runs, workspace, most);
  // What a run shared with one that went now counts as its own.
  return surplus.size === 0 ? runs : retained(withoutRuns(runs, surplus), workspace, most);
}

function surplusOf(runs: readonly SourceRun[], workspace: Workspace, most: Retention): Set<SourceRun> {
  const packed = packRuns(runs);
  const latest = [runs.at(-1), runs.findLast(isKept)];
  const makers = makersOfResults(runs, workspace);
  const surplus = new Set<SourceRun>();
  let [records, recordBytes, allBytes] = [0, 0, sizeOfPinned(packed)];
  for (const [at, run] of [...runs.entries()].reverse()) {
    if (run.pin !== undefined) continue;
    allBytes += sizeOf(packed[at]);
    let isOver = allBytes > most.allBytes;
    if (!isKept(run)) {
      records++;
      recordBytes += sizeOf(packed[at]);
      isOver ||= recordBytes > most.recordBytes || (records > most.records && !makers.has(run));
    }
    if (isOver && !latest.includes(run)) surplus.add(run);
  }
  return surplus;
}

/** The run in which each of the workspace's cells last succeeded. */
function makersOfResults(runs: readonly SourceRun[], workspace: Workspace): Set<SourceRun> {
  const makers = new Map<NodeId, SourceRun>();
  for (const run of runs) {
    for (const { node, outcome } of run.cells) if (outcome.kind === "succeeded") makers.set(node, run);
  }
  return new Set([...makers].flatMap(([id, run]) => (findNode(workspace, id) ? run : [])));
}

/** The run after a gap counts the runs in it, and takes over what they alone said of the sources that are still read. */
export function withoutRuns(runs: readonly SourceRun[], surplus: ReadonlySet<SourceRun>): SourceRun[] {
  const read = new Set<string>();
  for (const { cells, checks = [] } of runs.filter((run) => !surplus.has(run))) {
    for (const { version } of [...cells.flatMap(({ inputs }) => inputs), ...checks]) read.add(version);
  }
  let gap: SourceRun[] = [];
  return runs.flatMap((run) => {
    if (surplus.has(run)) {
      gap.push(run);
      return [];
    }
    if (gap.length === 0) return run;
    const goneBefore = [...gap, run].reduce((sum, each) => sum + (each.goneBefore ?? 0), gap.length);
    const sources = [...lastSources(gap).filter(({ version }) => read.has(version)), ...(run.sources ?? [])];
    gap = [];
    return { ...run, goneBefore, ...(sources.length > 0 && { sources }) };
  });
}

function lastSources(runs: readonly SourceRun[]): SourceRecord[] {
  const records = runs.flatMap(({ sources = [] }) => sources);
  return [...new Map(records.map((record) => [record.node, record])).values()];
}
