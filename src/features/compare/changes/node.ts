import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { getKeptRun, runLabel } from "../../../model/history/kept.ts";
import { freshTable } from "../../../model/history/run-state.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { isDerived, isTableNode, tableOf } from "../../../model/kinds.ts";
import type { TableInfo } from "../../../model/table.ts";
import { findNode, type Node, type NodeId, type Workspace } from "../../../model/workspace.ts";

/** A node as it stood in a run, or stands now. */
export interface NodeThen {
  /** Undefined for the present. */
  run: string | undefined;
  /** "in the run “July close”", "now" */
  when: string;
  workspace: Workspace;
  /** Absent where it did not exist. */
  node?: Node;
  /** Only where it was fresh: a stale result does not belong to the SQL beside it. */
  table?: TableInfo;
  repeatable: boolean;
}

/** Refuses where the run is unknown or no longer kept. */
export function nodeThen(
  present: Analysis,
  runs: readonly SourceRun[],
  id: NodeId,
  runId: string | undefined,
): NodeThen {
  const run = runId === undefined ? undefined : getKeptRun(runs, runId);
  const { workspace, outcomes } = run?.snapshot ?? present;
  const node = findNode(workspace, id);
  const standing = { run: runId, workspace, node, repeatable: outcomes[id]?.result?.repeatable ?? true };
  if (run) return { ...standing, when: runLabel(run).replace("The", "in the"), table: freshTable(run.snapshot, id) };
  const isFresh = statusOf(present, id).state === "fresh";
  return { ...standing, when: "now", table: node && isFresh ? tableOf(node, outcomes) : undefined };
}

/** Why a side has no rows to compare, as a sentence. */
export function whyNoRows({ run, when, node, table }: NodeThen, name: string): string | undefined {
  if (!node) return run === undefined ? `${name} has been deleted.` : `${name} did not exist ${when}.`;
  if (table || !isTableNode(node) || !isDerived(node)) return undefined;
  return run === undefined
    ? `${name} is not fresh, so its rows cannot be compared. Run it, or pick a run in place of the present.`
    : `${name} was not fresh ${when}, so its rows cannot be compared. Pick another run.`;
}
