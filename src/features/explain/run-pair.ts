import { storedTables } from "../../core/evaluate.ts";
import type { TaskControl } from "../../core/jobs.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { cancellation } from "../../engine/errors.ts";
import { Scratch } from "../../engine/scratch.ts";
import { runLabel, type KeptRun } from "../../model/history/kept.ts";
import { Refusal } from "../../model/refusal.ts";
import { asTableNode, getNode, isTableNode, type TableNode } from "../../model/workspace.ts";
import type { ComparedTable } from "../compare/queries/diff.ts";
import { assertFresh } from "../trace/trace.ts";
import type { Sought } from "./queries/read-figure.ts";
import type { Question } from "./steps/bridge.ts";
import { Pairing, type Side } from "./steps/pairing.ts";
import { renamedColumns } from "./steps/renamed-columns.ts";

/** The two runs of one question, and all that answering it holds in the engine. */
export interface Runs {
  snapshot: Snapshot;
  past: Snapshot;
  run: KeptRun;
  question: Question & Sought;
  control: TaskControl;
  pairing: Pairing;
  /** The figure's node. */
  nodes: Record<Side, TableNode>;
  scratch: Scratch;
  open(side: Side, node: TableNode): Promise<ComparedTable>;
  onClose(release: () => Promise<void>): void;
  close(): Promise<void>;
}

/** Refuses unless the figure's node is fresh now, and was in the earlier run. */
export async function openRuns(snapshot: Snapshot, question: Question, control: TaskControl): Promise<Runs> {
  const { analysis } = snapshot;
  const after = asTableNode(getNode(analysis.workspace, question.node));
  assertFresh(analysis, after.id);

  const { run, snapshot: past, close: closePast } = snapshot.openPast(question.since);
  const pairing = new Pairing({ before: past.analysis, after: analysis }, after.id);
  const before = pairing.twins.get(after.id)?.before;
  if (!isTableNode(before) || run.snapshot.notFresh.includes(before.id)) {
    await closePast();
    throw before
      ? new Refusal("stale-then", `${runLabel(run)} left ${after.name} without a fresh result. Pick another run.`)
      : new Refusal("not-in-run", `${runLabel(run)} had no ${after.name} yet. Pick a later run.`);
  }

  const scratch = new Scratch(snapshot.engine);
  const releases = [closePast, () => scratch.release()];
  return {
    snapshot,
    past,
    run,
    question: { ...question, renamed: renamedColumns(pairing) },
    control,
    pairing,
    nodes: { before, after },
    scratch,
    async open(side, node) {
      if (control.signal.aborted) throw cancellation();
      return storedTables(side === "after" ? snapshot : past, control.signal)(node);
    },
    onClose: (release) => void releases.push(release),
    async close() {
      for (const release of releases.splice(0).reverse()) await release().catch(() => undefined);
    },
  };
}
