import { GRAIN, type Check, type Rule } from "../check.ts";
import { isTableNode, type TableNode } from "../kinds.ts";
import { memoize } from "../memoize.ts";
import type { Node, Workspace } from "../workspace.ts";

/** A check with the node that it is on. */
export interface PlacedCheck {
  node: TableNode;
  check: Check;
}

/** The node's grain, as a warning with the id "grain", and then its own checks. */
export const checksOf = memoize(({ grain, checks = [] }: TableNode): Check[] => {
  if (!grain) return checks;
  const rule: Rule = grain.length > 0 ? { kind: "unique", columns: grain } : { kind: "row-count", min: 1, max: 1 };
  return [{ id: GRAIN, rule, severity: "warn" }, ...checks];
});

const checksIn = memoize((nodes: readonly Node[]) =>
  nodes.filter(isTableNode).flatMap((node) => checksOf(node).map((check) => ({ node, check }))),
);

export function allChecks({ nodes }: Workspace): readonly PlacedCheck[] {
  return checksIn(nodes);
}
