import type { Snapshot } from "../../core/snapshot.ts";
import type { Engine } from "../../engine/engine.ts";
import { downstream } from "../../model/graph/graph.ts";
import { isTableNode, isVariable } from "../../model/kinds.ts";
import { newCell, type NodeId } from "../../model/workspace.ts";
import type { Catalog, KnownFunction, KnownTable } from "../../sql/assist/catalog.ts";
import { functionRefusal } from "../../sql/statements/off-limits.ts";
import { ExpectedColumns, lastKnownColumns } from "./expected-columns.ts";

const loading = new WeakMap<Engine, Promise<void>>();
const loaded = new WeakMap<Engine, KnownFunction[]>();

/** What is known now. `learn` adds to it. */
export function catalogFor({ analysis, engine }: Snapshot, cell?: NodeId): Catalog {
  const { workspace, graph } = analysis;
  const below = cell === undefined ? new Set() : downstream(graph, cell);
  return {
    tables: workspace.nodes.flatMap((node): KnownTable[] => {
      if (!isTableNode(node)) return [];
      const columns = lastKnownColumns(analysis, node);
      return [{ name: node.name, kind: node.kind, columns, isDownstream: below.has(node.id) }];
    }),
    parameters: workspace.nodes.filter(isVariable).map(({ name }) => name),
    functions: loaded.get(engine) ?? [],
  };
}

/** Asks the engine for the columns of the tables that `sql` names, and once for its functions. */
export async function learn(snapshot: Snapshot, sql: string, signal?: AbortSignal): Promise<void> {
  await new ExpectedColumns(snapshot, signal).learnInputs(newCell("", sql));

  const { engine } = snapshot;
  if (!loading.has(engine) && !snapshot.isBusy() && !signal?.aborted) {
    const listing = listFunctions(engine).then((functions) => void loaded.set(engine, functions));
    loading.set(engine, listing);
    listing.catch(() => loading.delete(engine));
  }
  await loading.get(engine);
}

const FUNCTIONS_SQL = `
  SELECT function_name, function_type = 'table', array_to_string(parameters, ', '),
    array_to_string(parameter_types, ', '), varargs IS NOT NULL, return_type, description
  FROM duckdb_functions()
  WHERE function_type IN ('scalar', 'aggregate', 'macro', 'table')
    AND regexp_full_match(function_name, '[a-z][a-z0-9_]*') AND NOT starts_with(function_name, 'pg_')`;

/** The engine's list lacks the window functions, and those that its grammar knows. */
const UNLISTED = `
  coalesce(value, …); ifnull(value, other); if(condition, then, else); cast(value AS type); try_cast(value AS type);
  extract(part FROM date); columns(pattern); row_number(); rank(); dense_rank(); percent_rank(); cume_dist();
  ntile(buckets); lag(value, offset, default); lead(value, offset, default); first_value(value); last_value(value);
  nth_value(value, n)`;

/** The functions that a cell may call. */
async function listFunctions(engine: Engine): Promise<KnownFunction[]> {
  const found = new Map<string, KnownFunction>();
  for (const [name, isTable, names, types, hasMore, result, description] of await engine.query(FUNCTIONS_SQL)) {
    const givesTable = isTable === "true";
    if (!name || functionRefusal(name, givesTable ? "table" : "scalar")) continue;
    const key = `${name} ${isTable}`;
    const entry = found.get(key) ?? { name, givesTable, signatures: [], description: "" };
    found.set(key, entry);
    // Parameters without names are listed as col0, col1…, where their types say more.
    const parameters = [names?.startsWith("col0") ? types : names, hasMore === "true" && "…"].filter(Boolean);
    const signature = `${name}(${parameters.join(", ")})${result ? ` → ${result}` : ""}`;
    if (!entry.signatures.includes(signature)) entry.signatures.push(signature);
    entry.description ||= description?.replaceAll("`", "") ?? "";
  }
  for (const signature of UNLISTED.trim().split(/;\s+/)) {
    const name = signature.slice(0, signature.indexOf("("));
    found.set(`${name} false`, { name, givesTable: false, signatures: [signature], description: "" });
  }
  return [...found.values()];
}
