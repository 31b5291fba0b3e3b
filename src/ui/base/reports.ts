import type { Session } from "../../core/session/session.ts";
import type { NodeId } from "../../model/workspace.ts";
import { attempt } from "./messages.svelte.ts";
import type { AddRequest } from "./overlay-kinds.ts";
import { overlays } from "./overlays.svelte.ts";
import { showDetails } from "./route.svelte.ts";

/** The report that was last open or added to. */
export const lastReport: { id?: NodeId } = {};

/** Opens the dialog that adds something to a report, with this choice filled in. */
export function addToReport(session: Session, request: AddRequest): void {
  void attempt(() => {
    session.assertWritable();
    overlays.open("add-to-report", { session, request, analysis: session.analysis });
  });
}

/** Makes a report and goes to its page. */
export function createReport(session: Session): void {
  void attempt(async () => {
    const { addReport } = await import("../../features/report/embeds/reports.ts");
    showDetails(addReport(session));
  });
}
