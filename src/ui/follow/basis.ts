import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { versionOf } from "../../model/kinds.ts";
import { findNode, type NodeId } from "../../model/workspace.ts";

/** Text that changes when an answer about these nodes no longer holds. */
export function versionsKey(analysis: Analysis, ids: Iterable<NodeId>): string {
  return Array.from(ids, (id) => {
    const node = findNode(analysis.workspace, id);
    return node && `${node.name} ${versionOf(node, analysis.outcomes)} ${statusOf(analysis, id).state}`;
  }).join("\n");
}
