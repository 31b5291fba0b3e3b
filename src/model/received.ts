import { tableOf, type Evidence, type Outcome, type Outcomes } from "./outcomes.ts";
import type { TableInfo } from "./table.ts";
import type { Node, NodeId } from "./workspace.ts";

/** "sender": the rows came in a bundle. "derived": they were computed here, from rows that did. */
export type Mark = NonNullable<TableInfo["received"]>;

export function markOf(node: Node, outcomes: Outcomes): Mark | undefined {
  return tableOf(node, outcomes)?.received;
}

type Renaming = (version: string, node: NodeId) => string;

export function withVersionsRenamed({ sql, inputs }: Evidence, rename: Renaming): Evidence {
  return { sql, inputs: Object.fromEntries(Object.entries(inputs).map(([id, version]) => [id, rename(version, id)])) };
}

/** Where a node's rows stay the same under a new version, the results that read them stay fresh, marks and all. */
export function carryOver(outcomes: Outcomes, node: NodeId, from: string, to: string): Outcomes {
  const rename: Renaming = (version, id) => (id === node ? to : version);
  const carried = Object.entries(outcomes).map(([id, outcome]): [NodeId, Outcome] => {
    const { result } = outcome;
    if (result?.evidence.inputs[node] !== from) return [id, outcome];
    return [id, { ...outcome, result: { ...result, evidence: withVersionsRenamed(result.evidence, rename) } }];
  });
  return Object.fromEntries(carried);
}
