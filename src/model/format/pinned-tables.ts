import * as v from "valibot";
import { namesIn } from "../graph/references.ts";
import { freshTable, type RunState } from "../history/run-state.ts";
import type { SourceRun } from "../history/runs.ts";
import { allFiles, isTableNode, type TableNode } from "../kinds.ts";
import { memoize } from "../memoize.ts";
import { IdSchema, type TableInfo } from "../table.ts";
import { findByName, nodesOfKind } from "../workspace.ts";
import { fragileVersions, irreplaceableTables, pinnedRuns } from "./needs.ts";

/** The digest of each pinned table's rows, by version. A table that is rebuilt must match it. */
export const DigestsSchema = v.record(IdSchema, v.string());
export type Digests = v.InferOutput<typeof DigestsSchema>;

export interface PinnedTable {
  node: TableNode;
  info: TableInfo;
  /** It is a cell's, and a report takes its rows by their place, which no digest checks. */
  isInReport: boolean;
}

/** Those that were fresh. */
export const tablesIn = memoize((state: RunState): PinnedTable[] => {
  const { workspace } = state;
  const names = nodesOfKind(workspace, "report").flatMap(namesIn);
  const embedded = new Set(names.map((name) => findByName(workspace, name)));
  return workspace.nodes.filter(isTableNode).flatMap((node) => {
    const info = freshTable(state, node.id);
    return info ? { node, info, isInReport: node.kind === "cell" && embedded.has(node) } : [];
  });
});

/** The pinned results that a backup and a folder hold, by version: what reports show, and what rests on row order. */
export function signedOffTables(runs: readonly SourceRun[]): Map<string, TableInfo> {
  const fragile = fragileVersions(runs);
  const tables = pinnedRuns(runs).flatMap(({ snapshot }) => tablesIn(snapshot));
  const held = tables.filter(({ info, isInReport }) => isInReport || fragile.has(info.version));
  return new Map(held.map(({ info }) => [info.version, info]));
}

/** Of those, the versions that can give way where there is no room, since a rebuilt table is checked by its digest. */
export function dispensableVersions(runs: readonly SourceRun[]): Set<string> {
  const needed = irreplaceableTables(runs);
  return new Set([...signedOffTables(runs).keys()].filter((version) => !needed.has(version)));
}

/** Format 1 read files and ran SQL by other rules, so only trying can show that today's give its tables again. */
export function isFromFormat1({ workspace, outcomes }: RunState): boolean {
  return (
    allFiles(workspace).some(({ recorded }) => recorded) || Object.values(outcomes).some((o) => o.result?.rounding)
  );
}
