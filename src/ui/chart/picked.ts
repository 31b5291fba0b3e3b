import type { Analysis } from "../../model/freshness/freshness.ts";
import { versionOf } from "../../model/kinds.ts";
import { Refusal } from "../../model/refusal.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";

/** A value that a person pointed at. `row` is a rowid of the node's table as it was in `analysis`. */
export interface PickedValue {
  analysis: Analysis;
  node: NodeId;
  row: number;
  column: number;
}

/** Refuses where the table has changed since, because the rowid may then mean another row. */
export function assertUnchanged({ analysis: then, node: id }: PickedValue, now: Analysis): void {
  const node = getNode(now.workspace, id);
  if (versionOf(node, now.outcomes) === versionOf(getNode(then.workspace, id), then.outcomes)) return;
  throw new Refusal("table-changed", `${node.name} has changed since this value was shown. Choose the value again.`);
}
