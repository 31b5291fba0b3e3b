import { asKind, getNode, type NodeId } from "../../model/workspace.ts";
import type { TaskControl } from "../jobs.ts";
import { openTable } from "../open-table.ts";
import { storedFiles, withReading } from "../reading-job.ts";
import type { Session } from "../session/session.ts";
import { loadPlanned } from "../source-table.ts";
import { compareWithEarlier } from "./compare.ts";

/** Puts what a received source's files hold in place of the sender's table. It is part of a job, and takes no turn. */
export function readHere(session: Session, id: NodeId, control: TaskControl): Promise<void> {
  return withReading(session.snapshot, control, async (job) => {
    const source = asKind(getNode(session.workspace, id), "source");
    const plan = await job.reading.plan(await storedFiles(session.snapshot, source.files), source.recipe);
    await loadPlanned(session.snapshot, job, plan.table);
    const node = { ...source, ...plan };
    const table = await openTable(session.snapshot, node, job.signal);
    const comparison = await compareWithEarlier(session.snapshot, source.table, { ...plan.table, table }, job.signal);

    // Not a step for undo: the sender's table is dropped, so there is nothing to go back to.
    session.assertWritable();
    session.dispatch({ kind: "edit", edit: { kind: "replace", node }, step: "none" });
    if (comparison === "different") session.dispatch({ kind: "outcome", node: id, changes: { differed: true } });
    if (comparison === "same") {
      session.dispatch({ kind: "carry-over", node: id, from: source.table.version, to: plan.table.version });
    }
  });
}
