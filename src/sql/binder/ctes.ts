import { foldName } from "../names.ts";
import { indexSpans } from "../span-index.ts";
import type { Span } from "../tokens.ts";
import type { Cte, Query, QueryBody } from "../tree/queries.ts";
import { walk } from "../tree/walk.ts";

/** Finds the CTE that an unqualified table name means at a place in the query. */
export type CteFinder = (name: string, place: Span) => Cte | undefined;

export function cteFinder(root: Query): CteFinder {
  const scopes = new Map<string, { cte: Cte; span: Span }[]>();
  walk(root, (node) => {
    if (node.kind !== "query" || !node.with) return;
    for (const cte of node.with.ctes) {
      const reach = [{ start: cte.end, end: node.end }, ...(node.with.isRecursive ? recursivePart(cte.body) : [])];
      const key = foldName(cte.name.value);
      const namesakes = scopes.get(key) ?? [];
      for (const span of reach) namesakes.push({ cte, span });
      scopes.set(key, namesakes);
    }
  });
  const indexes = new Map(Array.from(scopes, ([key, namesakes]) => [key, indexSpans(namesakes, ({ span }) => span)]));
  return (name, place) => indexes.get(foldName(name))?.(place)?.item.cte;
}

/** The MATERIALIZED CTEs of a name. Inside one, DuckDB refuses that name instead of reading the table. */
export function materializedCtes(root: Query, name: string): Cte[] {
  const found: Cte[] = [];
  walk(root, (node) => {
    if (node.kind === "cte" && node.materialized && foldName(node.name.value) === foldName(name)) found.push(node);
  });
  return found;
}

/** A recursive CTE sees itself only on the right of its last UNION. Elsewhere its name means the table it hides. */
function recursivePart(body: QueryBody): Span[] {
  if (body.kind === "subquery") return recursivePart(body.query.body);
  return body.kind === "set-operation" && body.operator === "union" ? [body.right] : [];
}

/** Whether the names before a table's own lead to a cell's inputs, which are TEMP views. */
export function isWorkspacePath(qualifiers: readonly string[]): boolean {
  return ["", "main", "temp", "temp.main"].includes(foldName(qualifiers.join(".")));
}
