import { addsUp, ignoresRowOrder } from "../graph/row-order.ts";
import { lastRunWhereDiffered } from "../history/earlier.ts";
import { isKept, type KeptRun } from "../history/kept.ts";
import { freshTable, type RunState } from "../history/run-state.ts";
import type { SourceRun } from "../history/runs.ts";
import { allFiles, tableOf } from "../kinds.ts";
import { memoize } from "../memoize.ts";
import type { Result } from "../outcomes.ts";
import { trustIn } from "../received.ts";
import type { SourceFile } from "../recipe.ts";
import { isFloatType, type TableInfo } from "../table.ts";
import { nodesOfKind } from "../workspace.ts";
import type { Contents } from "./format.ts";

function statesOf(runs: readonly SourceRun[]): RunState[] {
  return runs.flatMap(({ snapshot }) => snapshot ?? []);
}

/** The original files that the kept runs read, by SHA-256. */
export function keptFiles(runs: readonly SourceRun[]): Map<string, SourceFile> {
  const files = statesOf(runs).flatMap(({ workspace }) => allFiles(workspace));
  return new Map(files.map((file) => [file.sha256, file]));
}

/** No file and SQL would give it again: it is a random cell's, or a sender's. */
export function isIrreplaceable(table: TableInfo, result: Result | undefined): boolean {
  return !trustIn(table).mayRebuild || result?.repeatable === false;
}

/** The kept runs' tables that are irreplaceable, by version. */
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
    return table && isIrreplaceable(table, outcomes[node.id]?.result) ? table : [];
  }),
);

const freshIn = memoize((state: RunState): string[] =>
  state.workspace.nodes.flatMap(({ id }) => freshTable(state, id)?.version ?? []),
);

export function pinnedRuns(runs: readonly SourceRun[]): KeptRun[] {
  return runs.filter(isKept).filter(({ pin }) => pin !== undefined);
}

/** The versions of the tables that were fresh in a pinned run. */
export function pinnedVersions(runs: readonly SourceRun[]): Set<string> {
  return new Set(pinnedRuns(runs).flatMap(({ snapshot }) => freshIn(snapshot)));
}

/** The pinned results that could come out otherwise if the engine took their rows in another order. */
export function fragileVersions(runs: readonly SourceRun[]): Set<string> {
  return new Set(pinnedRuns(runs).flatMap(({ snapshot }) => fragileIn(snapshot)));
}

const fragileIn = memoize((state: RunState): string[] =>
  nodesOfKind(state.workspace, "cell").flatMap((cell) => {
    const table = freshTable(state, cell.id);
    if (!table) return [];
    const inputs = Object.keys(state.outcomes[cell.id].result?.evidence.inputs ?? {});
    const columns = [table, ...inputs.map((id) => freshTable(state, id))].flatMap((each) => each?.columns ?? []);
    const isFragile = !ignoresRowOrder(cell) || (addsUp(cell) && columns.some(({ type }) => isFloatType(type)));
    return isFragile ? table.version : [];
  }),
);

/** The versions that are worth a cache file for speed: each node's previous one, and those of the latest pinned run. */
export function handyVersions(contents: Contents): Set<string> {
  const kept = contents.runs.filter(isKept);
  const recent = kept.length > 0 ? contents.runs.slice(contents.runs.indexOf(kept[0])) : [];
  const previous = contents.workspace.nodes.flatMap(({ id }) => {
    const run = lastRunWhereDiffered(recent, contents, id);
    return (run && freshTable(run.snapshot, id)?.version) ?? [];
  });
  return new Set([...previous, ...pinnedVersions(pinnedRuns(kept).slice(-1))]);
}
