import { GRAIN, type Check, type Rule } from "../check.ts";
import { isTableNode, type TableNode } from "../kinds.ts";
import type { Node, Workspace } from "../workspace.ts";

/** A check with the node that it is on. */
export interface PlacedCheck {
  node: TableNode;
  check: Check;
}

const ofNode = new WeakMap<TableNode, Check[]>();
const ofNodes = new WeakMap<readonly Node[], PlacedCheck[]>();

/** The node's grain, as a warning with the id "grain", and then its own checks. */
export function checksOf(node: TableNode): Check[] {
  const { grain, checks = [] } = node;
  if (!grain) return checks;
  let all = ofNode.get(node);
  if (!all) {
    const rule: Rule = grain.length > 0 ? { kind: "unique", columns: grain } : { kind: "row-count", min: 1, max: 1 };
    ofNode.set(node, (all = [{ id: GRAIN, rule, severity: "warn" }, ...checks]));
  }
  return all;
}

export function allChecks({ nodes }: Workspace): readonly PlacedCheck[] {
  let all = ofNodes.get(nodes);
  if (!all) {
    all = nodes.filter(isTableNode).flatMap((node) => checksOf(node).map((check) => ({ node, check })));
    ofNodes.set(nodes, all);
  }
  return all;
}
