import type { Analysis } from "../freshness/freshness.ts";
import { isTableNode, tableOf } from "../kinds.ts";
import { findNode, type Node, type NodeId } from "../workspace.ts";
import { sameFiles, sameRecipe } from "./changes.ts";
import { isKept, type KeptRun } from "./kept.ts";
import { freshTable } from "./run-state.ts";
import type { SourceRun } from "./runs.ts";

/** The kept runs in which a source or cell had a fresh table, the latest first. */
export function runsOffering(runs: readonly SourceRun[], id: NodeId): KeptRun[] {
  return runs
    .filter(isKept)
    .filter(({ snapshot }) => freshTable(snapshot, id))
    .reverse();
}

/** The kept runs with which a node can be compared, the latest first. One without rows need only have been there. */
export function runsToCompare(runs: readonly SourceRun[], node: Node): KeptRun[] {
  if (isTableNode(node)) return runsOffering(runs, node.id);
  return runs
    .filter(isKept)
    .filter(({ snapshot }) => findNode(snapshot.workspace, node.id))
    .reverse();
}

/** The default "previous run": the latest kept one in which the node was fresh, with another table than now. */
export function lastRunWhereDiffered(
  runs: readonly SourceRun[],
  { workspace, outcomes }: Pick<Analysis, "workspace" | "outcomes">,
  id: NodeId,
): KeptRun | undefined {
  const node = findNode(workspace, id);
  const same = versionsWithSameRows(runs, id, node && tableOf(node, outcomes)?.version);
  return runsOffering(runs, id).find(({ snapshot }) => {
    if (same.has(freshTable(snapshot, id)?.version)) return false;
    const old = findNode(snapshot.workspace, id);
    return !(old?.kind === "source" && node?.kind === "source" && sameFiles(old, node) && sameRecipe(old, node));
  });
}

/** A sender's result gets a new version when it is computed here, even if its rows stay the same. */
function versionsWithSameRows(
  runs: readonly SourceRun[],
  id: NodeId,
  version: string | undefined,
): Set<string | undefined> {
  const same = new Set([version]);
  // The rows may have changed in a run whose record has gone.
  const lastGap = Math.max(
    0,
    runs.findLastIndex(({ goneBefore }) => goneBefore),
  );
  let isSameAsNext = false;
  for (const { cells } of runs.slice(lastGap).reverse()) {
    const outcome = cells.find(({ node }) => node === id)?.outcome;
    if (outcome?.kind !== "succeeded") continue;
    if (isSameAsNext) same.add(outcome.table.version);
    isSameAsNext = outcome.unchanged && same.has(outcome.table.version);
    if (!isSameAsNext) break;
  }
  return same;
}
