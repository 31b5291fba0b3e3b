import type { Analysis } from "../../../model/freshness/freshness.ts";
import { lastRunWhereDiffered } from "../../../model/history/earlier.ts";
import type { KeptRun } from "../../../model/history/kept.ts";
import { freshTable } from "../../../model/history/run-state.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { isTableNode, tableOf, type TableNode } from "../../../model/kinds.ts";
import type { TableInfo } from "../../../model/table.ts";
import { findNode, type NodeId } from "../../../model/workspace.ts";

/** A node's table, and the one that it had before it last changed. */
export interface Baseline {
  node: TableNode;
  /** The last run in which the node had the earlier table. */
  run: KeptRun;
  before: TableInfo;
  after: TableInfo;
}

/** A run that leaves the node alone leaves its baseline alone, so that running one cell keeps the marks on the others. */
export function baselineOf(runs: readonly SourceRun[], analysis: Analysis, id: NodeId): Baseline | undefined {
  const node = findNode(analysis.workspace, id);
  if (!isTableNode(node)) return undefined;
  const run = lastRunWhereDiffered(runs, analysis, id);
  const [before, after] = [run && freshTable(run.snapshot, id), tableOf(node, analysis.outcomes)];
  return run && before && after && { node, run, before, after };
}
