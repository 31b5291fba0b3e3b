import { isCancellation } from "../../engine/errors.ts";
import type { RunSummary } from "../../model/history/runs.ts";
import { messageOf } from "../../model/refusal.ts";
import { nodesOfKind } from "../../model/workspace.ts";
import type { Session } from "../session/session.ts";
import { readHere } from "./read-here.ts";
import { runCells } from "./source-run.ts";

export interface RerunSummary extends RunSummary {
  /** The sources and cells that gave other rows here than the sender's. */
  differed: string[];
}

/** Reads each received source from its files, then runs every cell. A source that fails is listed, and stays marked. */
export async function rerunHere(session: Session, signal?: AbortSignal): Promise<RerunSummary> {
  session.assertWritable();
  return session.work({ kind: "run", label: "Rerunning", signal }, async (control) => {
    const unread: RunSummary["failed"] = [];
    for (const { id, name, table } of nodesOfKind(session.workspace, "source")) {
      if (!table.received || control.signal.aborted) continue;
      control.report({ label: `Reading ${name} again`, fraction: null });
      await readHere(session, id, control).catch((error: unknown) => {
        if (!isCancellation(error)) unread.push({ name, message: messageOf(error) });
      });
    }
    const summary = await runCells(session, { everything: true }, control);
    const { workspace, outcomes } = session.state.value;
    const differed = workspace.nodes.filter(({ id }) => outcomes[id]?.differed).map(({ name }) => name);
    return { ...summary, failed: [...unread, ...summary.failed], differed };
  });
}

/** The person has seen which results differed from the sender's. */
export function dismissDifferences(session: Session): void {
  session.assertWritable();
  for (const [id, { differed }] of Object.entries(session.state.value.outcomes)) {
    if (differed) session.dispatch({ kind: "outcome", node: id, changes: { differed: undefined } });
  }
}
