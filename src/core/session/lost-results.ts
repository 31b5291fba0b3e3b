import { canRebuild } from "../../model/freshness/freshness.ts";
import { getNode } from "../../model/workspace.ts";
import type { WorkspaceStore } from "../../storage/workspace-store.ts";
import type { Session } from "./session.ts";

/** A result can be stored without its table. Where it cannot be built again either, the cell is stale. */
export function forgetLostResults(session: Session, store: WorkspaceStore): void {
  for (const id of session.analysis.graph.order) {
    const { analysis } = session;
    const node = getNode(analysis.workspace, id);
    const version = analysis.outcomes[id]?.result?.table.version;
    if (node.kind === "cell" && version && !store.has(`cache/${version}`) && !canRebuild(analysis, node)) {
      session.dispatch({ kind: "outcome", node: id, changes: { result: undefined } });
    }
  }
}
