import { presentEvidence, statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { upstream } from "../../model/graph/graph.ts";
import { referencesOf } from "../../model/graph/references.ts";
import { isTableNode, type TableNode } from "../../model/kinds.ts";
import { sameEvidence } from "../../model/outcomes.ts";
import { Refusal } from "../../model/refusal.ts";
import { getNode, type Cell, type Node, type NodeId } from "../../model/workspace.ts";
import { unknown, type TableVerification } from "./finding.ts";

const MISHAPS = [
  "out-of-memory",
  "engine-stopped",
  "engine-unavailable",
  "file-too-large",
  "unreadable-file",
  "reader-stopped",
];

/** Why running the cell on rebuilt inputs would say nothing about its stored result. */
export function obstacleOf(
  analysis: Analysis,
  cell: Cell,
  isRebuilt: (id: NodeId) => boolean,
): TableVerification | undefined {
  const { workspace, outcomes, graph } = analysis;
  const result = outcomes[cell.id]?.result;
  const status = statusOf(analysis, cell.id);
  if (!result) {
    return unknown("never-run", `It has no stored result.${status.state === "failed" ? ` ${status.reason}` : ""}`);
  }
  // Its own evidence decides, since a result that is stale only by the date can be had again on its recorded clock.
  if (graph.cycles.has(cell.id) || !sameEvidence(result.evidence, presentEvidence(analysis, cell))) {
    return unknown("stale", `Its stored result is out of date.${status.state === "fresh" ? "" : ` ${status.reason}`}`);
  }
  const inputs = (graph.inputs.get(cell.id) ?? []).map((id) => getNode(workspace, id));
  const missing = inputs.find((input) => isTableNode(input) && !isRebuilt(input.id));
  return missing && unknown("input-not-rebuilt", `It reads ${missing.name}, which could not be rebuilt.`);
}

/** Whether a failure says something about this browser, and nothing about the result. */
export function isInterruption(error: unknown): boolean {
  return !(error instanceof Refusal) || MISHAPS.includes(error.code) || error.code.startsWith("storage-");
}

export function randomAtOrAbove({ workspace, graph }: Analysis, id: NodeId): Node | undefined {
  return [...upstream(graph, id)]
    .map((each) => getNode(workspace, each))
    .find((above) => above.kind === "cell" && referencesOf(above).isRandom);
}

/**
 * Randomness explains any difference, in its own cell and below. A cell below that comes out the same is confirmed all
 * the same. The SQL decides and not the record, which a sender could have changed.
 */
export function allowingForChance(analysis: Analysis, node: TableNode, finding: TableVerification): TableVerification {
  const random = randomAtOrAbove(analysis, node.id);
  if (random === node) return unknown("not-repeatable", "It uses randomness, so no two runs need agree.");
  if (!random || finding.state !== "different") return finding;
  return unknown("not-repeatable", `It came out differently, but it rests on ${random.name}, which uses randomness.`);
}
