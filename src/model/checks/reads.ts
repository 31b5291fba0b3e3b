import { foldName } from "../../sql/names.ts";
import type { Rule } from "../check.ts";
import { namedInputs } from "../graph/graph.ts";
import { isTableNode, tableOf } from "../kinds.ts";
import { memoize } from "../memoize.ts";
import type { Outcomes } from "../outcomes.ts";
import type { Column } from "../table.ts";
import { findNode, newCell, type Cell, type NodeId, type Workspace } from "../workspace.ts";
import type { PlacedCheck } from "./list.ts";

export type RuleOf<Kind extends Rule["kind"]> = Extract<Rule, { kind: Kind }>;

/** A query check as a cell outside the workspace, so that it is read and guarded as cells are. */
export const queryOf = memoize(({ sql }: RuleOf<"query">): Cell => ({ ...newCell("", sql), id: "(check)" }));

/** The tables and parameters that a query names, as far as they exist. */
export function queryInputs(workspace: Workspace, rule: RuleOf<"query">): NodeId[] {
  return namedInputs(workspace, queryOf(rule));
}

/** The check's own node first, then the other tables and the parameters that decide its verdict. */
export function readsOf(workspace: Workspace, { node, check: { rule } }: PlacedCheck): NodeId[] {
  if (rule.kind === "query") return [...new Set([node.id, ...queryInputs(workspace, rule)])];
  const hasOther = "node" in rule && rule.node !== node.id && isTableNode(findNode(workspace, rule.node));
  return hasOther ? [node.id, rule.node] : [node.id];
}

/** The columns of its own node that a rule is about. */
export function columnsOfRule(rule: Rule): string[] {
  if (rule.kind === "unique") return rule.columns;
  return "column" in rule ? [rule.column] : [];
}

export interface IndexedColumn extends Column {
  index: number;
}

/** Matches as SQL does, ignoring ASCII letter case. */
export function findColumn(
  { workspace, outcomes }: { workspace: Workspace; outcomes: Outcomes },
  id: NodeId,
  name: string,
): IndexedColumn | undefined {
  const node = findNode(workspace, id);
  const columns = (node && tableOf(node, outcomes)?.columns) ?? [];
  const index = columns.findIndex((column) => foldName(column.name) === foldName(name));
  return index < 0 ? undefined : { ...columns[index], index };
}
