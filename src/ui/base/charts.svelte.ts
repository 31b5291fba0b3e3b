import type { Session } from "../../core/session/session.ts";
import type { NodeId } from "../../model/workspace.ts";
import { attempt } from "./messages.svelte.ts";

let node = $state<NodeId>();
let isNew = false;

/** The one chart in the notebook whose choices are open. */
export const chartEditing = {
  get node(): NodeId | undefined {
    return node;
  },

  open(id: NodeId): void {
    [node, isNew] = [id, true];
  },

  close(): void {
    node = undefined;
  },

  /** True once after opening, so that a card that scrolls back into view does not call for attention again. */
  takeIsNew(): boolean {
    const was = isNew;
    isNew = false;
    return was;
  },
};

/** Shows a first chart under a node's rows with its choices open, or says why none fits. */
export function startChart(session: Session, node: NodeId): void {
  void attempt(async () => {
    const { addGuessedChart } = await import("../../features/report/embeds/node-chart.ts");
    await addGuessedChart(session, node);
    chartEditing.open(node);
  }, "chart");
}
