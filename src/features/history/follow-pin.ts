import type { Session } from "../../core/session/session.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import { nodesOfKind } from "../../model/workspace.ts";
import { renamePinInReport } from "./since.ts";

/** Gives the bridges in every report the run's new name. `run` is as it was before. */
export function followPin(session: Session, run: SourceRun, name: string): void {
  for (const { id, text } of nodesOfKind(session.workspace, "report")) {
    session.edit({ kind: "write-report", node: id, text: renamePinInReport(text, run, name) });
  }
}
