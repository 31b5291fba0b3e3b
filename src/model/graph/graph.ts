import { isDerived, isReadable, isTableNode, isVariable } from "../kinds.ts";
import type { Outcomes } from "../outcomes.ts";
import { findByName, findNode, type Cell, type Node, type NodeId, type Workspace } from "../workspace.ts";
import { discoveryBasis, namesIn, referencesOf, templateOf } from "./references.ts";

type Edges = ReadonlyMap<NodeId, readonly NodeId[]>;

export interface Graph {
  /** For every node, those that it reads directly. */
  inputs: Edges;
  /** For every node, those that read it directly. */
  readers: Edges;
  /** Every node after its inputs, cycles aside, and otherwise as in the notebook. */
  order: readonly NodeId[];
  /** For each member of a cycle, all the members. */
  cycles: Edges;
}

export function buildGraph(workspace: Workspace, outcomes: Outcomes): Graph {
  return connect(new Map(workspace.nodes.map((node) => [node.id, inputsOf(workspace, outcomes, node)])));
}

/** The same graph, unless one of `changed` reads something else. All nodes must have the names and order that they had. */
export function updateGraph(graph: Graph, workspace: Workspace, outcomes: Outcomes, changed: readonly Node[]): Graph {
  const rewired = changed
    .map((node) => [node.id, inputsOf(workspace, outcomes, node)] as const)
    .filter(([id, inputs]) => inputs.join() !== graph.inputs.get(id)?.join());
  return rewired.length > 0 ? connect(new Map([...graph.inputs, ...rewired])) : graph;
}

function connect(inputs: Edges): Graph {
  const readers = new Map<NodeId, NodeId[]>(Array.from(inputs.keys(), (id) => [id, []]));
  for (const [reader, ids] of inputs) for (const id of ids) readers.get(id)?.push(reader);

  const groups = connectedGroups(inputs);
  const cycles = new Map<NodeId, NodeId[]>();
  for (const group of groups) {
    for (const id of group) if (group.length > 1 || inputs.get(id)?.includes(id)) cycles.set(id, group);
  }
  return { inputs, readers, order: groups.flat(), cycles };
}

export function discoveredTables(workspace: Workspace, outcomes: Outcomes, cell: Cell): string[] {
  const discovered = outcomes[cell.id]?.discovered;
  return discovered && discovered.basis === discoveryBasis(workspace, cell) ? discovered.names : [];
}

function inputsOf(workspace: Workspace, outcomes: Outcomes, node: Node): NodeId[] {
  if (!isDerived(node)) return [];
  switch (node.kind) {
    case "cell":
      return inputsOfCell(workspace, outcomes, node);
    case "report":
      return idsOf(namesIn(node).map((name) => findByName(workspace, name)));
  }
}

/** Each once, of those that exist and can be read. */
function idsOf(nodes: readonly (Node | undefined)[]): NodeId[] {
  return [...new Set(nodes.filter(isReadable).map(({ id }) => id))];
}

function inputsOfCell(workspace: Workspace, outcomes: Outcomes, cell: Cell): NodeId[] {
  const declared = templateOf(cell)?.inputs;
  if (declared) return idsOf(declared.map((id) => findNode(workspace, id)));
  return namedInputs(workspace, cell, discoveredTables(workspace, outcomes, cell));
}

/** The tables and parameters that a query names, as far as they exist. */
export function namedInputs(workspace: Workspace, cell: Cell, discovered: readonly string[] = []): NodeId[] {
  const { tables, parameters } = referencesOf(cell);
  const find = (name: string): Node | undefined => findByName(workspace, name);
  return idsOf([
    ...[...tables.map(({ name }) => name), ...discovered].map(find).filter(isTableNode),
    ...parameters.map(({ name }) => find(name)).filter(isVariable),
  ]);
}

/** Tarjan's strongly connected components, which come out with inputs first. */
function connectedGroups(inputs: Edges): NodeId[][] {
  const groups: NodeId[][] = [];
  const stack: NodeId[] = [];
  const depths = new Map<NodeId, number>();

  function visit(id: NodeId): number {
    const depth = stack.push(id) - 1;
    depths.set(id, depth);
    let lowest = depth;
    for (const input of inputs.get(id) ?? []) lowest = Math.min(lowest, depths.get(input) ?? visit(input));
    if (lowest === depth) {
      const group = stack.splice(depth);
      for (const member of group) depths.set(member, Infinity);
      groups.push(group);
    }
    return lowest;
  }

  for (const id of inputs.keys()) if (!depths.has(id)) visit(id);
  return groups;
}

function reach(edges: Edges, start: NodeId, depth: number): Set<NodeId> {
  const distances = new Map([[start, 0]]);
  for (const [id, distance] of distances) {
    if (distance >= depth) continue;
    for (const next of edges.get(id) ?? []) if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return new Set(distances.keys());
}

/** The node and all that it is made from, up to `depth` steps away. */
export function upstream(graph: Graph, id: NodeId, depth = Infinity): Set<NodeId> {
  return reach(graph.inputs, id, depth);
}

/** The node and all that is made from it, up to `depth` steps away. */
export function downstream(graph: Graph, id: NodeId, depth = Infinity): Set<NodeId> {
  return reach(graph.readers, id, depth);
}
