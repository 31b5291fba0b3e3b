import { applyEdit } from "../../model/edits/edit.ts";
import { carryOver } from "../../model/received.ts";
import { asKind, getNode, type NodeId } from "../../model/workspace.ts";
import { loadPlanned } from "../load-source.ts";
import { openTable } from "../open-table.ts";
import { storedFiles, withReading } from "../reading-job.ts";
import type { Session, TaskControl } from "../session/session.ts";
import { compareWithReceived } from "./compare-received.ts";

/** Puts what a received source's files hold in place of the sender's table. It is part of a job, and takes no turn. */
export function readHere(session: Session, id: NodeId, control: TaskControl): Promise<void> {
  return withReading(session, control, async (job) => {
    const source = asKind(getNode(session.workspace, id), "source");
    const plan = await job.reading.plan(await storedFiles(session, source.files), source.recipe);
    await loadPlanned(session, job, plan.table);
    const node = { ...source, ...plan };
    const table = await openTable(session, session.analysis, node, job.signal);
    const comparison = await compareWithReceived(session, source.table, { ...plan.table, table }, job.signal);

    // Not a step for undo: the sender's table is dropped, so there is nothing to go back to.
    session.assertWritable();
    session.state.update({ workspace: applyEdit(session.workspace, { kind: "replace", node }) });
    if (comparison === "different") session.recordOutcome(id, { differed: true });
    if (comparison === "same") {
      const outcomes = carryOver(session.state.value.outcomes, id, source.table.version, plan.table.version);
      session.state.update({ outcomes });
    }
  });
}
