import { foldName, sameName } from "../names.ts";
import { indexSpans } from "../span-index.ts";
import type { Span } from "../tokens.ts";
import type { Cte, Query, QueryBody } from "../tree/queries.ts";
import type { NamedTable } from "../tree/tables.ts";
import { nodesOf } from "../tree/walk.ts";

/** Which table names of a query mean its CTEs. */
export class Ctes {
  readonly #byName = new Map<string, (place: Span) => Cte | undefined>();

  constructor(root: Query) {
    const reaches = new Map<string, { cte: Cte; span: Span }[]>();
    for (const node of nodesOf(root)) {
      if (node.kind !== "query" || !node.with) continue;
      for (const cte of node.with.ctes) {
        const reach = [{ start: cte.end, end: node.end }, ...(node.with.isRecursive ? recursivePart(cte.body) : [])];
        const key = foldName(cte.name.value);
        const namesakes = reaches.get(key) ?? [];
        for (const span of reach) namesakes.push({ cte, span });
        reaches.set(key, namesakes);
      }
    }
    for (const [key, namesakes] of reaches) {
      const around = indexSpans(namesakes, ({ span }) => span);
      this.#byName.set(key, (place) => around(place)?.cte);
    }
  }

  /** The CTE that a name with no schema means at a place in the query. */
  at(name: string, place: Span): Cte | undefined {
    return this.#byName.get(foldName(name))?.(place);
  }

  of({ qualifiers, name }: NamedTable): Cte | undefined {
    return qualifiers.length === 0 ? this.at(name.value, name) : undefined;
  }

  readsItself(cte: Cte): boolean {
    return nodesOf(cte.body).some((node) => node.kind === "named-table" && this.of(node) === cte);
  }
}

/** The MATERIALIZED CTEs of a name. Inside one, DuckDB refuses that name instead of reading the table. */
export function materializedCtes(root: Query, name: string): Cte[] {
  const ctes = nodesOf(root).filter((node) => node.kind === "cte");
  return ctes.filter((cte) => cte.materialized && sameName(cte.name.value, name));
}

/** A recursive CTE sees itself only on the right of its last UNION. Elsewhere its name means the table it hides. */
function recursivePart(body: QueryBody): Span[] {
  if (body.kind === "subquery") return recursivePart(body.query.body);
  return body.kind === "set-operation" && body.operator === "union" ? [body.right] : [];
}
