import type { Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isTableNode } from "../../../model/kinds.ts";
import { findByName, findNode, getNode, type Node, type NodeId } from "../../../model/workspace.ts";
import { fingerprint } from "../../../sql/references/fingerprint.ts";
import type { Side } from "../../compare/changes/columns.ts";

/** One node in the two runs. It has a side only where the figure is made from it in that run. */
export type Twin = { id: NodeId } & Partial<Record<Side, Node>>;

/** What a figure's node is made from in two runs. A twin's id is the present one, where the node still has one. */
export class Pairing {
  readonly runs: Record<Side, Analysis>;
  readonly target: NodeId;
  /** Those of the present run come first, in the order of running. */
  readonly twins = new Map<NodeId, Twin>();

  constructor(runs: Record<Side, Analysis>, target: NodeId) {
    this.runs = runs;
    this.target = target;
    for (const side of ["after", "before"] as const) {
      const { workspace, graph } = runs[side];
      const start = workspace.nodes.find((node) => this.#idOf(node) === target);
      const chain = start && upstream(graph, start.id);
      for (const node of graph.order.filter((id) => chain?.has(id)).map((id) => getNode(workspace, id))) {
        const id = this.#idOf(node);
        this.twins.set(id, { ...this.twins.get(id), id, [side]: node });
      }
    }
  }

  /** The twins that a node reads, under the names by which it reads them. */
  inputsOf(side: Side, node: Node): { id: NodeId; name: string }[] {
    const { workspace, graph } = this.runs[side];
    const inputs = (graph.inputs.get(node.id) ?? []).map((id) => getNode(workspace, id));
    return inputs.map((input) => ({ id: this.#idOf(input), name: input.name }));
  }

  /** The same on both sides unless the SQL was edited. */
  fingerprintOf(side: Side, sql: string): string {
    return fingerprint(sql, (name) => {
      const node = findByName(this.runs[side].workspace, name);
      return node && this.#idOf(node);
    });
  }

  /** A node that was deleted and made again under its name is the same node to a person, and to the SQL that reads it. */
  #idOf(node: Node): NodeId {
    const { before, after } = this.runs;
    if (findNode(after.workspace, node.id)) return node.id;
    const heir = findByName(after.workspace, node.name);
    const isAlike = heir?.kind === node.kind || (isTableNode(heir) && isTableNode(node));
    return heir && isAlike && !findNode(before.workspace, heir.id) ? heir.id : node.id;
  }
}
