import { allChecks, type PlacedCheck } from "../../model/checks/list.ts";
import { readsOf } from "../../model/checks/reads.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { neededFor } from "../../model/freshness/gates.ts";
import { currentEvaluation } from "../../model/freshness/verdict.ts";
import { downstream } from "../../model/graph/graph.ts";
import { sameEvidence } from "../../model/outcomes.ts";
import { trustIn } from "../../model/received.ts";
import { getNode, type Cell, type NodeId } from "../../model/workspace.ts";

export interface RunRequest {
  /** Run only what this node stands on, and the node itself. */
  target?: NodeId;
  /** Run the target even if it is fresh. */
  force?: boolean;
  /** Run this node even if it is fresh, then whatever is stale below it, with the stale cells that those stand on. */
  from?: NodeId;
  /** Run every cell, fresh or not, and note each that gives other rows than a received result. */
  everything?: boolean;
  /** Cancels the run, as `Session.cancel` does. */
  signal?: AbortSignal;
}

export interface PlannedCell {
  cell: Cell;
  /** A sentence for a person. */
  reason: string;
  /** What has to come true for it to run, where that is not certain. */
  condition?: "inputs-change" | "input-succeeds" | "check-passes";
}

/** The cells that the request has to take up as things stand, in order. */
export function waitingCells(analysis: Analysis, request: RunRequest): Cell[] {
  return cellsInReach(analysis, request).filter(
    ({ id }) => isForced(request, id) || statusOf(analysis, id).state !== "fresh",
  );
}

/** Every cell that the request may come to run, in order, and why. */
export function planRun(analysis: Analysis, request: RunRequest = {}): PlannedCell[] {
  const plan = new Map<NodeId, PlannedCell>();
  for (const cell of cellsInReach(analysis, request)) {
    const status = statusOf(analysis, cell.id);
    const forced = isForced(request, cell.id);
    const add = (reason: string, condition?: PlannedCell["condition"]): unknown =>
      plan.set(cell.id, { cell, reason, condition });

    if (status.state === "blocked") add(status.reason, status.check ? "check-passes" : "input-succeeds");
    else if (status.state === "failed") add(status.why !== "error" ? status.reason : "It failed, and is tried again.");
    else if (status.state === "stale") {
      const maySkip =
        ["upstream-stale", "check-pending"].includes(status.why) && !forced && !lastFailed(analysis, cell);
      add(status.reason, maySkip ? "inputs-change" : undefined);
    } else if (forced) add("It is fresh, and runs again because you asked.");
    else {
      const input = analysis.graph.inputs.get(cell.id)?.find((id) => plan.has(id));
      if (input) add(`It reads ${getNode(analysis.workspace, input).name}, which comes earlier.`, "inputs-change");
    }
  }
  return [...plan.values()];
}

/** The checks that the request may come to evaluate. */
export function planChecks(analysis: Analysis, request: RunRequest = {}): PlacedCheck[] {
  const reach = new Set(nodesInReach(analysis, request));
  const planned = new Set(planRun(analysis, request).map(({ cell }) => cell.id));
  return allChecks(analysis.workspace).filter((placed) => {
    const reads = readsOf(analysis.workspace, placed);
    const isDue = (currentEvaluation(analysis, placed)?.finding.state ?? "error") === "error";
    return request.everything === true || reads.some((id) => (isDue ? reach : planned).has(id));
  });
}

function isForced({ target, force, from, everything }: RunRequest, id: NodeId): boolean {
  return everything === true || id === from || (force === true && id === target);
}

function lastFailed({ outcomes }: Analysis, { id }: Cell): boolean {
  const { result, failure } = outcomes[id] ?? {};
  if (!failure) return false;
  return !(result && trustIn(result.table).isProof && sameEvidence(result.evidence, failure.evidence));
}

function cellsInReach(analysis: Analysis, request: RunRequest): Cell[] {
  return nodesInReach(analysis, request)
    .map((id) => getNode(analysis.workspace, id))
    .filter((node) => node.kind === "cell");
}

/** In the order of running. */
export function nodesInReach(analysis: Analysis, { target, from, everything }: RunRequest): NodeId[] {
  let ids = [...analysis.statuses.keys()];
  if (!everything && target !== undefined) {
    const above = neededFor(analysis, [target]);
    ids = ids.filter((id) => above.has(id));
  }
  if (!everything && from !== undefined) {
    const needed = neededFor(analysis, downstream(analysis.graph, from));
    ids = ids.filter((id) => needed.has(id));
  }
  return ids;
}
