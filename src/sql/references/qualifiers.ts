import type { Binding, FromClause } from "../binder/bindings.ts";
import { isInView, readScopes, type NameScope } from "../binder/scopes.ts";
import { foldName, isWorkspacePath } from "../names.ts";
import { insideAny } from "../span-index.ts";
import { contains, type Span } from "../tokens.ts";
import type { Query } from "../tree/queries.ts";
import { nodesOf, type Name, type SqlNode } from "../tree/walk.ts";

/** How a query's expressions use the name of one of its tables: the alias, or else the table's own. */
export interface NameUses {
  name: Name;
  /** The `orders` of each `orders.amount` and `orders.*`. */
  qualifiers: Name[];
  /** Whether another name could change the result or a column's name. If not, `qualifiers` are all of its uses. */
  isPinned: boolean;
  /** `TABLE t` and `DESCRIBE t` allow no alias, and `main.t.a` does not see one. */
  allowsAlias: boolean;
  /** The text in which the name can be used. */
  reach: Span;
}

interface NameUse {
  name: Name;
  role: "qualifier" | "after-schema" | "value";
}

/**
 * For each table node. Columns are unknown here, so whatever could be read two ways pins the name. Fingerprints are
 * stored, and say which names are pinned: to pin more or fewer makes cells stale.
 */
export function readNameUses(query: Query, spelledOut: readonly Span[]): Map<SqlNode, NameUses> {
  const scopeOf = readScopes(query);
  const isSpelledOut = insideAny(spelledOut);
  const clauses = new Set<FromClause>();
  const qualifiers = new Map<Binding, Name[]>();
  // These hold the namesakes of one FROM clause, or a name for all of its tables anywhere.
  const doubtful = new Set<Binding[] | string>();
  const behindSchema = new Set<Binding[] | string>();

  for (const node of nodesOf(query)) {
    const scope = scopeOf(node);
    if (scope.from) clauses.add(scope.from);
    for (const { name, role } of usesIn(node)) {
      const { namesakes, isSeen } = namesakesAround(scope, name);
      const only = namesakes.length === 1 && namesakes[0].length === 1 ? namesakes[0][0] : undefined;
      // A qualifier outside every scope can still mean a table, as in `… UNION … ORDER BY orders.id`.
      const candidates = namesakes.length > 0 || role === "value" ? namesakes : [foldName(name.value)];
      if (only && isSeen && role !== "value" && !isSpelledOut(name)) {
        const known = qualifiers.get(only) ?? [];
        known.push(name);
        qualifiers.set(only, known);
      } else for (const each of candidates) doubtful.add(each);
      if (role === "after-schema") for (const each of candidates) behindSchema.add(each);
    }
  }

  const found = new Map<SqlNode, NameUses>();
  for (const { bindings, owner, reach } of clauses) {
    for (const [key, namesakes] of bindings) {
      const isDoubtful = namesakes.length > 1 || doubtful.has(namesakes) || doubtful.has(key);
      const isBehindSchema = behindSchema.has(namesakes) || behindSchema.has(key);
      const allowsAlias = owner !== "table-query" && owner !== "describe" && !isBehindSchema;
      for (const binding of namesakes) {
        const { table, name } = binding;
        const isPinned = isDoubtful || !!table.alias?.columns.length;
        if (name) found.set(table, { name, qualifiers: qualifiers.get(binding) ?? [], isPinned, allowsAlias, reach });
      }
    }
  }
  return found;
}

/** The tables of this name in each FROM clause around it, and whether one of them is in view. */
function namesakesAround(start: NameScope, name: Name): { namesakes: Binding[][]; isSeen: boolean } {
  const key = foldName(name.value);
  const namesakes = new Set<Binding[]>();
  let isSeen = false;
  for (let scope: NameScope | undefined = start; scope; scope = scope.outer) {
    const found = scope.from?.bindings.get(key);
    if (!found || !scope.from || !contains(scope.from.reach, name)) continue;
    namesakes.add(found);
    isSeen ||= isInView(found[0], scope);
  }
  return { namesakes: [...namesakes], isSeen };
}

function usesIn(node: SqlNode): NameUse[] {
  if (node.kind === "column") return usesInPath(node.parts, node.parts.length - 1);
  if (node.kind === "star") return usesInPath(node.qualifiers, node.qualifiers.length);
  if (node.kind === "parenthesized-table" && node.alias) return [{ name: node.alias.name, role: "value" }];
  if (node.kind === "lambda" || node.kind === "comprehension")
    return node.parameters.map((name) => ({ name, role: "value" }));
  return [];
}

function usesInPath(parts: Name[], qualifierCount: number): NameUse[] {
  return parts.slice(0, 3).flatMap((name, index): NameUse[] => {
    if (index === 0) return [{ name, role: qualifierCount > 0 ? "qualifier" : "value" }];
    const followsSchema = index < qualifierCount && isWorkspacePath(parts.slice(0, index).map(({ value }) => value));
    return followsSchema ? [{ name, role: "after-schema" }] : [];
  });
}
