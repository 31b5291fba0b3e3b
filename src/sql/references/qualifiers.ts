import { isWorkspacePath } from "../binder/ctes.ts";
import { foldName } from "../names.ts";
import { indexSpans, insideAny, type Layer } from "../span-index.ts";
import { contains, type Span } from "../tokens.ts";
import type { Query } from "../tree/queries.ts";
import { nearestAncestor, walk, type Name, type SqlNode } from "../tree/walk.ts";

/** The name by which a query's expressions know one of its tables: the alias, or else the table's own. */
export interface Binding {
  name: Name;
  /** The `orders` of each `orders.amount` and `orders.*`. */
  qualifiers: Name[];
  /** Whether another name could change the result or a column's name. If not, `qualifiers` are all of its uses. */
  isPinned: boolean;
  /** `TABLE t` and `DESCRIBE t` allow no alias, and `main.t.a` does not see one. */
  allowsAlias: boolean;
  /** The text in which the name can be used. */
  scope: Span;
}

interface ScopedBinding extends Binding {
  /** The part of the FROM clause that stands before the table, and so cannot see it. */
  unseen: Span;
}

interface Use {
  name: Name;
  role: "qualifier" | "after-schema" | "value";
}

const SCOPES = ["select", "pivot", "unpivot", "table-query", "describe"];

/** The binding of each table node. Columns are unknown here, so whatever could be read two ways pins the name. */
export function readBindings(query: Query, spelledOut: readonly Span[]): Map<SqlNode, Binding> {
  const bindings = new Map<SqlNode, Binding>();
  const byName = new Map<string, { namesakes: ScopedBinding[]; uses: Use[] }>();
  const byScopeAndName = new Map<string, ScopedBinding>();
  const named = ({ value }: Name): { namesakes: ScopedBinding[]; uses: Use[] } => {
    const entry = byName.get(foldName(value)) ?? { namesakes: [], uses: [] };
    byName.set(foldName(value), entry);
    return entry;
  };
  const scopeAbove = nearestAncestor(({ kind }) => SCOPES.includes(kind));
  walk(query, (node, ancestors) => {
    for (const use of usesIn(node)) named(use.name).uses.push(use);
    const binding = bindingOf(node, ancestors, scopeAbove(node, ancestors));
    if (!binding) return;
    const key = `${binding.scope.start} ${binding.scope.end} ${foldName(binding.name.value)}`;
    const twin = byScopeAndName.get(key);
    if (twin) twin.isPinned = binding.isPinned = true;
    byScopeAndName.set(key, binding);
    named(binding.name).namesakes.push(binding);
    bindings.set(node, binding);
  });
  const isSpelledOut = insideAny(spelledOut);
  for (const { namesakes, uses } of byName.values()) if (namesakes.length > 0) applyUses(uses, namesakes, isSpelledOut);
  return bindings;
}

function applyUses(uses: Use[], namesakes: ScopedBinding[], isSpelledOut: (name: Span) => boolean): void {
  type Candidates = Layer<ScopedBinding> | undefined;
  const scopesAround = indexSpans(namesakes, ({ scope }) => scope);
  const all = namesakes.reduce<Candidates>((outer, item) => ({ item, end: Infinity, outer }), undefined);
  const doubtful = new Set<Layer<ScopedBinding>>();
  const behindSchema = new Set<Layer<ScopedBinding>>();
  for (const { name, role } of uses) {
    const inScope = scopesAround(name);
    // A qualifier outside every scope can still mean a table, as in `… UNION … ORDER BY orders.id`.
    const candidates = inScope ?? (role === "value" ? undefined : all);
    if (!candidates) continue;
    const isCertain = role !== "value" && inScope && !inScope.outer && !isSpelledOut(name);
    if (isCertain && !contains(inScope.item.unseen, name)) inScope.item.qualifiers.push(name);
    else doubtful.add(candidates);
    if (role === "after-schema") behindSchema.add(candidates);
  }
  for (const binding of withOuter(doubtful)) binding.isPinned = true;
  for (const binding of withOuter(behindSchema)) binding.allowsAlias = false;
}

function withOuter(layers: Set<Layer<ScopedBinding>>): ScopedBinding[] {
  // A set's loop also visits what is added during it, and each member only once.
  for (const { outer } of layers) if (outer) layers.add(outer);
  return Array.from(layers, ({ item }) => item);
}

/** `index` is the place among the ancestors of the nearest one that is a scope. */
function bindingOf(node: SqlNode, ancestors: readonly SqlNode[], index: number): ScopedBinding | undefined {
  const alias = node.kind !== "item" && "alias" in node ? node.alias : undefined;
  const name =
    alias?.name ??
    (node.kind === "named-table" ? node.name : node.kind === "function-table" ? node.call.name : undefined);
  if (!name) return undefined;
  const owner = ancestors[index] ?? node;
  const parent = ancestors[index - 1];
  const from = owner.kind === "select" ? owner.from : undefined;
  return {
    name,
    qualifiers: [],
    isPinned: !!alias?.columns.length,
    allowsAlias: owner.kind !== "table-query" && owner.kind !== "describe",
    // ORDER BY belongs to the query, but sees the tables of its body.
    scope: { start: owner.start, end: parent?.kind === "query" ? parent.end : owner.end },
    unseen: { start: (from ?? node).start, end: node.start },
  };
}

function usesIn(node: SqlNode): Use[] {
  if (node.kind === "column") return usesInPath(node.parts, node.parts.length - 1);
  if (node.kind === "star") return usesInPath(node.qualifiers, node.qualifiers.length);
  if (node.kind === "lambda" || node.kind === "comprehension")
    return node.parameters.map((name) => ({ name, role: "value" }));
  return [];
}

function usesInPath(parts: Name[], qualifierCount: number): Use[] {
  return parts.slice(0, 3).flatMap((name, index): Use[] => {
    if (index === 0) return [{ name, role: qualifierCount > 0 ? "qualifier" : "value" }];
    const followsSchema = index < qualifierCount && isWorkspacePath(parts.slice(0, index).map(({ value }) => value));
    return followsSchema ? [{ name, role: "after-schema" }] : [];
  });
}
