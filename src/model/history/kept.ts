import { Refusal } from "../refusal.ts";
import { findNode, isTyped, type NodeId } from "../workspace.ts";
import type { RunState } from "./run-state.ts";
import type { SourceRun } from "./runs.ts";

export const KEPT_RUNS = 20;

export type KeptRun = SourceRun & { snapshot: RunState };

/** Whether the run can still be opened. */
export function isKept(run: SourceRun): run is KeptRun {
  return run.snapshot !== undefined;
}

/** It found nothing changed, and gave no new rows. */
function changedNothing({ changes, cells }: SourceRun): boolean {
  return changes?.length === 0 && cells.every(({ outcome }) => outcome.kind !== "succeeded" || outcome.unchanged);
}

export function getRun(runs: readonly SourceRun[], id: string): SourceRun {
  const run = runs.findLast((each) => each.id === id);
  if (!run) throw new Refusal("unknown-run", "This workspace has no such run. Pick one from its history.");
  return run;
}

export function getKeptRun(runs: readonly SourceRun[], id: string): KeptRun {
  const run = getRun(runs, id);
  if (isKept(run)) return run;
  throw notKept(run);
}

/** `The run “July close”`, or `The run of 2026-07-31 09:30`. */
export function runLabel({ pin, clock }: SourceRun): string {
  return pin === undefined ? `The run of ${clock.slice(0, 16)}` : `The run “${pin}”`;
}

export function notKept(run: SourceRun): Refusal {
  const cause = run.checksOnly
    ? "only evaluated checks, so its files and SQL were not kept"
    : run.endedAt === null
      ? "has not ended, so its files and SQL are not kept"
      : `is only a record: its files are no longer kept. Pinned runs and the latest ${KEPT_RUNS} keep theirs`;
  return new Refusal("run-not-kept", `${runLabel(run)} ${cause}. Pick another run.`);
}

/**
 * The ids of the runs that are kept without a pin: the latest, and the latest of those that changed something. Runs in
 * a row that only follow the edits of one typed table count as one, or ticking off a list would push out every close.
 */
function recentRuns(runs: readonly SourceRun[]): Set<string> {
  const ended = runs.filter(({ checksOnly, endedAt }) => !checksOnly && endedAt !== null);
  const workspace = ended.findLast(isKept)?.snapshot.workspace;
  const typedIn = ({ changes }: SourceRun): NodeId | undefined => {
    const id = changes?.length === 1 ? changes[0].node : undefined;
    return workspace && id !== undefined && isTyped(findNode(workspace, id)) ? id : undefined;
  };
  const changing = ended.filter((run) => !changedNothing(run));
  const typed = changing.map(typedIn);
  const eventful = changing.filter((_, at) => typed[at] === undefined || typed[at] !== typed[at + 1]);
  return new Set([...ended.slice(-KEPT_RUNS), ...eventful.slice(-KEPT_RUNS)].map(({ id }) => id));
}

/** Whether only its pin keeps the run, so that unpinning it gives up its files for good. */
export function isKeptOnlyByPin(runs: readonly SourceRun[], run: SourceRun): boolean {
  return isKept(run) && run.pin !== undefined && !recentRuns(runs).has(run.id);
}

export function asRecordOnly(run: SourceRun): SourceRun {
  if (!isKept(run) && run.pin === undefined) return run;
  const record: SourceRun = { ...run };
  delete record.snapshot;
  delete record.pin;
  delete record.allowed;
  return record;
}

/** The runs, of which the old and unpinned are only records. */
export function pruned(runs: readonly SourceRun[]): SourceRun[] {
  const recent = recentRuns(runs);
  return runs.map((run) => (run.pin !== undefined || recent.has(run.id) ? run : asRecordOnly(run)));
}
