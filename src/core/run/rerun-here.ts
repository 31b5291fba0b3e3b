import { isCancellation } from "../../engine/errors.ts";
import { withAllowed } from "../../model/history/allowed.ts";
import type { RunSummary } from "../../model/history/runs.ts";
import { differing, trustIn } from "../../model/received.ts";
import { messageOf } from "../../model/refusal.ts";
import { asKind, getNode, nodesOfKind, type NodeId } from "../../model/workspace.ts";
import type { TaskControl } from "../jobs.ts";
import { openTable } from "../open-table.ts";
import { withReadingOf } from "../reading-job.ts";
import type { Session } from "../session/session.ts";
import { loadPlanned, planAgain } from "../source-table.ts";
import { compareWithEarlier } from "./compare.ts";
import { runCells } from "./source-run.ts";

export interface RerunSummary extends RunSummary {
  /** The sources and cells that gave other rows here than the sender's. */
  differed: string[];
}

/** Reads each received source from its files, then runs every cell. A source that fails is listed, and stays marked. */
export async function rerunHere(session: Session, signal?: AbortSignal): Promise<RerunSummary> {
  session.assertWritable();
  return session.work({ kind: "run", label: "Rerunning", signal }, async (control) => {
    session.dispatch({ kind: "runs", runs: withAllowed(session.state.value.runs) });
    const unread: RunSummary["failed"] = [];
    for (const { id, name, table } of nodesOfKind(session.workspace, "source")) {
      if (trustIn(table).isProof || control.signal.aborted) continue;
      control.report({ label: `Reading ${name} again`, fraction: null });
      await readHere(session, id, control).catch((error: unknown) => {
        if (!isCancellation(error)) unread.push({ name, message: messageOf(error) });
      });
    }
    const summary = await runCells(session, { everything: true }, control);
    const { workspace, outcomes } = session.state.value;
    const differed = differing(workspace.nodes, outcomes).map(({ name }) => name);
    return { ...summary, failed: [...unread, ...summary.failed], differed };
  });
}

/** The person has seen which results differed from the sender's: all of them, or `only` these. */
export function dismissDifferences(session: Session, only?: NodeId[]): void {
  session.assertWritable();
  for (const [id, { differed }] of Object.entries(session.state.value.outcomes)) {
    if (differed && (only?.includes(id) ?? true))
      session.dispatch({ kind: "outcome", node: id, changes: { differed: undefined } });
  }
}

/** Puts what a received source's files hold in place of the sender's table. It is part of a job, and takes no turn. */
export async function readHere(session: Session, id: NodeId, control: TaskControl): Promise<void> {
  const source = asKind(getNode(session.workspace, id), "source");
  return withReadingOf(session.snapshot, source.files, control, async (job) => {
    const plan = await planAgain(session.snapshot, job, source);
    await loadPlanned(session.snapshot, job, plan.table);
    const table = await openTable(session.snapshot, { ...source, ...plan }, job.signal);
    const comparison = await compareWithEarlier(session.snapshot, source.table, { ...plan.table, table }, job.signal);

    // An edit of a typed table takes effect during a job too, and its rows are then no longer the sender's.
    const present = asKind(getNode(session.workspace, id), "source");
    if (present.typed && present.table.version !== source.table.version) return;
    const node = { ...source, ...(present.typed && { typed: present.typed }), ...plan };

    // Not a step for undo: the sender's table is dropped, so there is nothing to go back to.
    session.assertWritable();
    session.dispatch({ kind: "edit", edit: { kind: "replace", node }, step: "none" });
    if (comparison === "different") session.dispatch({ kind: "outcome", node: id, changes: { differed: true } });
    if (comparison === "same") {
      session.dispatch({ kind: "carry-over", node: id, from: source.table.version, to: plan.table.version });
    }
  });
}
