import type { Analysis } from "../../model/freshness/freshness.ts";
import { filesOf, isDerived, isTableNode, type TableNode } from "../../model/kinds.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";

/** One line of the Plan's table. */
export interface PlanStep {
  output: TableNode;
  /** The names of a source's files, or of the nodes that a cell reads. */
  inputs: string[];
}

/** The sources and then the cells, each after all that it reads. */
export function planSteps({ workspace, graph }: Analysis, only?: ReadonlySet<NodeId>): PlanStep[] {
  const outputs = graph.order
    .filter((id) => only?.has(id) ?? true)
    .map((id) => getNode(workspace, id))
    .filter(isTableNode);
  const inputsOf = (node: TableNode): { name: string }[] => [
    ...filesOf(node),
    ...(graph.inputs.get(node.id) ?? []).map((id) => getNode(workspace, id)),
  ];
  return outputs
    .toSorted((a, b) => Number(isDerived(a)) - Number(isDerived(b)))
    .map((output) => ({ output, inputs: inputsOf(output).map(({ name }) => name) }));
}

export function describeGrain(grain: readonly string[]): string {
  return grain.length === 0 ? "A single row" : `One row per ${grain.join(", ")}`;
}
