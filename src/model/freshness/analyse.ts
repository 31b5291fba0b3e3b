import { sameJson } from "../canonical.ts";
import { buildGraph, updateGraph } from "../graph/graph.ts";
import type { Outcomes } from "../outcomes.ts";
import { getNode, type Node, type NodeId, type Workspace } from "../workspace.ts";
import { judgeNode, type Analysis, type Status } from "./freshness.ts";
import { buildGates, needsOf } from "./gates.ts";

type Given = Pick<Analysis, "workspace" | "outcomes" | "today" | "unreadable">;

/**
 * Derives the graph and every status. Save for what is `unreadable`, `last` never alters the answer: it spares the work on what a keystroke or a
 * finished cell cannot have reached, and lends its objects to the parts that are equal, so that screens leave those alone.
 */
export function analyse(
  workspace: Workspace,
  outcomes: Outcomes,
  today: string,
  last?: Analysis,
  unreadable = last?.unreadable ?? null,
): Analysis {
  const basis = { workspace, outcomes, today, ...(unreadable && { unreadable }) };
  const isAlike = last?.today === today && last.unreadable === basis.unreadable;
  if (isAlike && last.workspace === workspace && last.outcomes === outcomes) return last;
  if (isAlike && haveSameNames(last.workspace.nodes, workspace.nodes)) return update(basis, last);
  const graph = buildGraph(workspace, outcomes);
  return withStatuses({ ...basis, graph, gates: buildGates(workspace, graph) }, last);
}

/** Whether every name means what it meant, so that an untouched node reads what it read. */
function haveSameNames(before: readonly Node[], now: readonly Node[]): boolean {
  const isSame = ({ id, name, kind }: Node, at: number): boolean =>
    id === before[at].id && name === before[at].name && kind === before[at].kind;
  return before === now || (before.length === now.length && now.every(isSame));
}

function update(basis: Given, last: Analysis): Analysis {
  const { workspace, outcomes } = basis;
  const changed = workspace.nodes.filter((node, at) => {
    const outcome = outcomes[node.id];
    // What the engine has discovered holds only for certain values of the parameters.
    return node !== last.workspace.nodes[at] || outcome !== last.outcomes[node.id] || outcome?.discovered;
  });
  const graph = updateGraph(last.graph, workspace, outcomes, changed);
  let { gates } = last;
  if (graph !== last.graph || workspace.nodes !== last.workspace.nodes) {
    const built = buildGates(workspace, graph);
    if (built.size + gates.size > 0) gates = built;
  }
  const wiring = { ...basis, graph, gates };
  if (graph !== last.graph) return withStatuses(wiring, last);

  // A check can rest on more than it reads, as the age of a file far above.
  const regated = gates === last.gates ? [] : [...gates.keys(), ...last.gates.keys()];
  return withStatuses(wiring, last, new Set([...changed.map(({ id }) => id), ...regated]));
}

/** With `touched`, it judges only those nodes and the ones that need them, and goes further down while statuses change. */
function withStatuses(wiring: Omit<Analysis, "statuses">, last?: Analysis, touched?: Set<NodeId>): Analysis {
  const { workspace, graph, gates } = wiring;
  const statuses = new Map<NodeId, Status>();
  const analysis = { ...wiring, statuses };
  const isTouched = (id: NodeId): boolean => touched?.has(id) ?? true;
  let keepsAll = graph === last?.graph && gates === last.gates;

  const settle = (id: NodeId): void => {
    if (statuses.has(id)) return;
    const needs = needsOf(wiring, id);
    if (gates.size > 0 && !graph.cycles.has(id)) needs.forEach(settle);
    const known = last?.statuses.get(id);
    if (known && !isTouched(id) && !needs.some(isTouched)) return void statuses.set(id, known);
    const status = judgeNode(analysis, getNode(workspace, id));
    if (known && sameJson(known, status)) return void statuses.set(id, known);
    statuses.set(id, status);
    touched?.add(id);
    keepsAll = false;
  };
  graph.order.forEach(settle);
  return last && keepsAll ? { ...wiring, statuses: last.statuses } : analysis;
}
