import { buildTable, type Built } from "../engine/build-table.ts";
import { QueryError } from "../engine/errors.ts";
import type { Scope } from "../engine/scope.ts";
import { referencesOf, templateOf } from "../model/graph/references.ts";
import { Refusal } from "../model/refusal.ts";
import type { Cell } from "../model/workspace.ts";
import { foldName } from "../sql/names.ts";
import { checkSingleQuery } from "../sql/statements/single-query.ts";
import type { Host } from "./host.ts";

/** The cell's query, ready for the engine. Refuses what must not run. */
export function checkedQuery(cell: Cell, parameters: Scope["parameters"]): string {
  const template = templateOf(cell);
  if (template) throw new Refusal("cannot-run", template.reason);
  const checked = checkSingleQuery(cell.sql);
  if (!checked.ok) throw new Refusal("not-one-query", checked.message);

  const known = new Set(parameters.map(({ name }) => foldName(name)));
  const unknown = referencesOf(cell).parameters.find(({ name }) => !known.has(foldName(name)));
  if (unknown) {
    // DuckDB would give NULL, and with it a wrong figure that looks right.
    const failure = new QueryError("unknown-parameter", `There is no parameter called ${unknown.name}.`);
    failure.offset = unknown.span.start;
    throw failure;
  }
  return checked.query;
}

export async function executeCell({ engine }: Host, cell: Cell, scope: Scope, signal: AbortSignal): Promise<Built> {
  return buildTable(engine, checkedQuery(cell, scope.parameters), scope, signal);
}
