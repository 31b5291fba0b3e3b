import { lastRunWhereDiffered } from "../history/earlier.ts";
import { isKept } from "../history/kept.ts";
import { freshTable, type RunState } from "../history/run-state.ts";
import type { SourceRun } from "../history/runs.ts";
import { allFiles, tableOf } from "../kinds.ts";
import { memoize } from "../memoize.ts";
import { trustIn } from "../received.ts";
import type { SourceFile } from "../recipe.ts";
import type { TableInfo } from "../table.ts";
import type { Contents } from "./format.ts";

function statesOf(runs: readonly SourceRun[]): RunState[] {
  return runs.flatMap(({ snapshot }) => snapshot ?? []);
}

/** The original files that the kept runs read, by SHA-256. */
export function keptFiles(runs: readonly SourceRun[]): Map<string, SourceFile> {
  const files = statesOf(runs).flatMap(({ workspace }) => allFiles(workspace));
  return new Map(files.map((file) => [file.sha256, file]));
}

/** The kept runs' tables that no file and SQL would give again, by version: a random cell's, and a sender's. */
export function irreplaceableTables(runs: readonly SourceRun[]): Map<string, TableInfo> {
  return new Map(
    statesOf(runs)
      .flatMap(irreplaceableIn)
      .map((table) => [table.version, table]),
  );
}

// Asked at every change of state, of runs that never change.
const irreplaceableIn = memoize(({ workspace, outcomes }: RunState): TableInfo[] =>
  workspace.nodes.flatMap((node) => {
    const table = tableOf(node, outcomes);
    return table && (!trustIn(table).mayRebuild || outcomes[node.id]?.result?.repeatable === false) ? table : [];
  }),
);

/** The versions that are worth a cache file for speed: each node's previous one, and those of pinned runs. */
export function handyVersions(contents: Contents): Set<string> {
  const kept = contents.runs.filter(isKept);
  const recent = kept.length > 0 ? contents.runs.slice(contents.runs.indexOf(kept[0])) : [];
  const previous = contents.workspace.nodes.map(({ id }) => {
    const run = lastRunWhereDiffered(recent, contents, id);
    return run && freshTable(run.snapshot, id);
  });
  const pinned = kept
    .filter(({ pin }) => pin !== undefined)
    .flatMap(({ snapshot }) => snapshot.workspace.nodes.map(({ id }) => freshTable(snapshot, id)));
  return new Set([...previous, ...pinned].flatMap((table) => table?.version ?? []));
}
