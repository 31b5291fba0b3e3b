import { openTable, tableInfo } from "../../core/open-table.ts";
import { openPast } from "../../core/session/past.ts";
import type { Session, TaskControl } from "../../core/session/session.ts";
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
  session: Session;
  past: Session;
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

/** A failure that says nothing about the query or the file at hand. */
export function isEngineTrouble({ code }: Refusal): boolean {
  return ["cancelled", "out-of-memory", "engine-stopped", "engine-unavailable"].includes(code);
}

/** Refuses unless the figure's node is fresh now, and was in the earlier run. */
export async function openRuns(session: Session, question: Question, control: TaskControl): Promise<Runs> {
  session.tick();
  const { analysis } = session;
  const after = asTableNode(getNode(analysis.workspace, question.node));
  assertFresh(analysis, after.id);

  const { run, session: past, close: closePast } = await openPast(session, question.since);
  const pairing = new Pairing({ before: past.analysis, after: analysis }, after.id);
  const before = pairing.twins.get(after.id)?.before;
  if (!isTableNode(before) || run.snapshot.notFresh.includes(before.id)) {
    await closePast();
    throw before
      ? new Refusal("stale-then", `${runLabel(run)} left ${after.name} without a fresh result. Pick another run.`)
      : new Refusal("not-in-run", `${runLabel(run)} had no ${after.name} yet. Pick a later run.`);
  }

  const scratch = new Scratch(session.host.engine);
  const releases = [closePast, () => scratch.release()];
  return {
    session,
    past,
    run,
    question: { ...question, renamed: renamedColumns(pairing) },
    control,
    pairing,
    nodes: { before, after },
    scratch,
    async open(side, node) {
      if (control.signal.aborted) throw cancellation();
      const table = await openTable(side === "after" ? session : past, pairing.runs[side], node, control.signal);
      return { table, columns: tableInfo(pairing.runs[side], node).columns };
    },
    onClose: (release) => void releases.push(release),
    async close() {
      for (const release of releases.splice(0).reverse()) await release().catch(() => undefined);
    },
  };
}
