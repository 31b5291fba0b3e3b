import type { Snapshot } from "../../core/snapshot.ts";
import type { Engine } from "../../engine/engine.ts";
import { downstream } from "../../model/graph/graph.ts";
import { isTableNode, isVariable } from "../../model/kinds.ts";
import { newCell, type NodeId } from "../../model/workspace.ts";
import type { Catalog, KnownFunction, KnownTable } from "../../sql/assist/catalog.ts";
import { ExpectedColumns, lastKnownColumns } from "./expected-columns.ts";
import { listFunctions } from "./list-functions.ts";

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
