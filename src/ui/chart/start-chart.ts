import type { Session } from "../../core/session/session.ts";
import type { NodeId } from "../../model/workspace.ts";
import { attempt } from "../base/messages.svelte.ts";
import { chartEditing } from "./editing.svelte.ts";

/** Shows a first chart under a node's rows with its choices open, or says why none fits. */
export function startChart(session: Session, node: NodeId): void {
  void attempt(async () => {
    const { addGuessedChart } = await import("../../features/report/embeds/chart-rows.ts");
    await addGuessedChart(session, node);
    chartEditing.open(node);
  }, "chart");
}
