import type { Snapshot } from "../../core/snapshot.ts";
import { cancellation } from "../../engine/errors.ts";
import type { RowSet } from "../../engine/scratch.ts";
import { readDigits } from "../../model/digits.ts";
import { Refusal } from "../../model/refusal.ts";
import type { TableDiff } from "../compare/queries/diff.ts";
import { listDiffRows, type DiffRows } from "../compare/rows.ts";
import { amountIn, findAttribution, withStop, type Attribution } from "./attribution.ts";
import { partialStage, reachingSql, type SourceStage } from "./queries/stages.ts";
import { openRunPair, readEnds, type RunPair } from "./run-pair.ts";
import { isRowsChange, type Bridge, type BridgeChange, type BridgePart, type RowsChange } from "./steps/bridge.ts";
import { minus, withoutNoise } from "./steps/figure-value.ts";
import { CannotRun } from "./steps/intermediate-states.ts";
import { traceState } from "./trace-state.ts";

export interface PartRows {
  rows: DiffRows;
  /** How many rows of the source changed in this way. */
  total: number;
  /** False where all of those are listed without regard to the figure. */
  narrowed: boolean;
  /** Whether the rows are just those that reach the figure, and make up the whole part. If not, `notes` say why. */
  exact: boolean;
  notes: string[];
}

interface Narrowing {
  only?: RowSet;
  notes: string[];
}

const KINDS = { "rows-removed": "removed", "rows-edited": "edited", "rows-added": "added" } as const;
const NOT_THE_WHOLE =
  "These rows alone do not give this amount. Some of the others move the value in another way, as by keeping rows out. Show all to see them.";

function isSame(a: BridgeChange, b: BridgeChange): boolean {
  return a.cause === b.cause && a.node === b.node;
}

/** The rows behind one change of a bridge. They can be read until `life` aborts. */
export function rowsOfPart(
  snapshot: Snapshot,
  bridge: Bridge,
  change: RowsChange,
  life: AbortSignal,
  { all = false } = {},
): Promise<PartRows> {
  return snapshot.job({ kind: "explain", label: "Finding the rows", signal: life }, async (snapshot, control) => {
    const { signal } = control;
    const runs = await openRunPair(snapshot, bridge.question, control);
    try {
      const { after } = await readEnds(runs);
      const attribution = await findAttribution(runs);
      const source = attribution.sources.find((each) => each.after.id === change.node);
      const again = source?.steps.find((step) => isSame(step.change, change))?.change;
      const isAsExplained = again && isRowsChange(again) && again.rowCount === change.rowCount;
      if (!source?.diff || !isAsExplained || after.value !== bridge.after) {
        throw new Refusal("bridge-outdated", `${bridge.name} has changed since it was explained. Ask again.`);
      }

      control.report({ label: "Finding the rows that reach the value" });
      const { diff } = source;
      const { only, notes }: Narrowing = all ? { notes: [] } : await narrow(runs, attribution, bridge, again, diff);
      if (signal.aborted) throw cancellation();
      life.addEventListener("abort", () => void runs.close());
      const files = { before: source.before.files, after: source.after.files };
      const rows = listDiffRows(snapshot.engine, diff, KINDS[change.cause], { only, files });
      const narrowed = only !== undefined;
      return { rows, total: change.rowCount, narrowed, exact: narrowed && notes.length === 0, notes };
    } catch (error) {
      await runs.close();
      throw error;
    }
  });
}

/** A removed row counts if it reached the figure just before its part, an added one just after, and an edited one in either. */
async function narrow(
  runs: RunPair,
  attribution: Attribution,
  { parts, type }: Bridge,
  change: RowsChange,
  diff: TableDiff,
): Promise<Narrowing> {
  const { states, tables } = attribution;
  const place = parts.findIndex(({ changes }) => changes.some((each) => isSame(each, change)));
  const part = parts[place];
  if (part.changes.filter(({ node }) => node === change.node).length > 1) {
    return { notes: [`This part holds other changes of ${change.name} too, so all of these rows are shown.`] };
  }
  const kind = KINDS[change.cause];
  const places = { removed: [place], edited: [place, place + 1], added: [place + 1] }[kind];
  const traced: string[] = [];
  const notes = new Set<string>();
  for (const done of places) {
    const state = states.plan(appliedBy(states.changes, parts, done, change));
    const { rows, doubts } = await traceState(runs, tables, state, change.node);
    for (const doubt of doubts) notes.add(doubt);
    for (const each of rows) {
      if (each === "all") return { only: diff[kind], notes: [...notes] };
      traced.push(each.table);
    }
  }

  const only = await runs.scratch.store(runs.snapshot.engine, reachingSql(diff, kind, traced), runs.control.signal);
  if (only.count === 0 && /[1-9]/.test(part.amount)) {
    const cause = "They move it in another way, as by keeping other rows out, so all are shown.";
    return { notes: [`None of these rows is among those that the value is made of. ${cause}`] };
  }
  if (only.count > 0 && only.count < change.rowCount) {
    const applied = appliedBy(states.changes, parts, place + 1, change);
    const alone = { change, stage: partialStage(diff, kind, only), applied };
    if (!(await reaches(runs, attribution, alone, part.running, type))) notes.add(NOT_THE_WHOLE);
  }
  return { only, notes: [...notes] };
}

/** The changes of the first `done` parts. A new order of rows that came before `change` is applied, and may have no part. */
function appliedBy(
  changes: readonly BridgeChange[],
  parts: readonly BridgePart[],
  done: number,
  change: BridgeChange,
): BridgeChange[] {
  return changes.filter((each, at) => {
    const place = parts.findIndex((part) => part.changes.some((other) => isSame(other, each)));
    return place < 0 ? at < changes.indexOf(change) : place < done;
  });
}

/**
 * Whether the figure comes to `running` with `stage` in place of `change`. A trace misses the rows that only decide, and
 * those can hide in any SQL that filters on a total, so this computes the figure and does not read the SQL.
 */
async function reaches(
  runs: RunPair,
  attribution: Attribution,
  { change, stage, applied }: { change: BridgeChange; stage: SourceStage; applied: readonly BridgeChange[] },
  running: string,
  type: string,
): Promise<boolean> {
  const trial = withStop(runs, attribution, change, stage);
  const instead = applied.map((each) => (each === change ? trial.stop : each));
  const wanted = readDigits(running);
  try {
    const amount = await amountIn(runs, trial, instead);
    return wanted !== undefined && minus(withoutNoise(amount, type, [wanted]), wanted).units === 0n;
  } catch (error) {
    if (error instanceof CannotRun) return false;
    throw error;
  }
}
