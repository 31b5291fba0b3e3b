import { downstream, upstream, type Graph } from "../../../model/graph/graph.ts";
import { filesOf } from "../../../model/kinds.ts";
import type { Node, NodeId, Workspace } from "../../../model/workspace.ts";

/** One of dbt's selectors: `name`, `+name`, `2+name+1` or `@name`. */
interface Selector {
  name: string;
  /** A quoted name is matched whole, and its `*` is no wildcard. */
  isQuoted: boolean;
  stepsUp: number;
  stepsDown: number;
  /** `@`: also all that its downstream is made from. */
  withAllInputs: boolean;
}

const SELECTOR = /^(?:(@)|(\d*)(\+))?(.*?)(?:(\+)(\d*))?$/s;
const UNITED = /(?:"[^"]*"?|[^\s"])+/g;
const INTERSECTED = /(?:"[^"]*"?|[^,"])+/g;

function parseSelector(text: string): Selector {
  const [, at, up, before, name = "", after, down] = SELECTOR.exec(text) ?? [];
  const steps = (plus?: string, count?: string): number => (plus ? Number(count || Infinity) : 0);
  const isQuoted = name.startsWith('"');
  return {
    name: isQuoted ? name.replace(/^"|"$/g, "").replaceAll('""', '"') : name,
    isQuoted,
    stepsUp: steps(before, up),
    stepsDown: at ? Infinity : steps(after, down),
    withAllInputs: Boolean(at),
  };
}

/** Not a regular expression, which could take minutes over many wildcards. */
function fitsWildcards(name: string, pattern: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return name === first;
  let at = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.slice(at).endsWith(last);
}

/** A source also answers to the names of its files. */
function nodesWhere(workspace: Workspace, test: (name: string) => boolean): NodeId[] {
  const named = (node: Node): { name: string }[] => [node, ...filesOf(node)];
  return workspace.nodes.filter((node) => named(node).some(({ name }) => test(name.toLowerCase()))).map(({ id }) => id);
}

function startsOf(workspace: Workspace, { name: wanted, isQuoted }: Selector): NodeId[] {
  if (wanted === "") return [];
  const exact = nodesWhere(workspace, (name) => name === wanted);
  if (isQuoted) return exact;
  if (wanted.includes("*")) return nodesWhere(workspace, (name) => fitsWildcards(name, wanted));
  return exact.length > 0 ? exact : nodesWhere(workspace, (name) => name.includes(wanted));
}

function expand(workspace: Workspace, graph: Graph, selector: Selector): Set<NodeId> {
  const reached = (ids: Iterable<NodeId>, walk: typeof upstream, steps: number): Set<NodeId> => {
    const all = new Set<NodeId>();
    for (const id of ids) {
      if (steps < Infinity || !all.has(id)) for (const next of walk(graph, id, steps)) all.add(next);
    }
    return all;
  };
  const starts = startsOf(workspace, selector);
  const below = reached(starts, downstream, selector.stepsDown);
  if (selector.withAllInputs) return reached(below, upstream, Infinity);
  return new Set([...below, ...reached(starts, upstream, selector.stepsUp)]);
}

/**
 * The nodes that a search finds, in the notebook's order. Text that is part of a name finds those names. Anything else
 * is read as dbt's selectors, where a space unites and a comma intersects. Letter case never counts.
 */
export function selectNodes(workspace: Workspace, graph: Graph, search: string): NodeId[] {
  const text = search.trim().toLowerCase();
  if (text === "") return [];
  const containing = nodesWhere(workspace, (name) => name.includes(text));
  if (containing.length > 0 && !/[+@*]/.test(text)) return containing;
  const exact = nodesWhere(workspace, (name) => name === text);
  if (exact.length > 0) return exact;

  // One selector alone needs no quotes around a name with spaces or commas.
  const isOneName = startsOf(workspace, parseSelector(text)).length > 0;
  const groups = isOneName ? [[text]] : (text.match(UNITED) ?? []).map((group) => group.match(INTERSECTED) ?? []);
  const sets = groups.map((group) => group.map((each) => expand(workspace, graph, parseSelector(each))));
  const isFound = (id: NodeId): boolean => sets.some((all) => all.length > 0 && all.every((set) => set.has(id)));
  return workspace.nodes.map(({ id }) => id).filter(isFound);
}
