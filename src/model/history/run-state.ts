import * as v from "valibot";
import { dayOf } from "../clock.ts";
import { analyse } from "../freshness/analyse.ts";
import { tableOf } from "../kinds.ts";
import { OutcomesSchema, ownOutcomes, type Outcomes } from "../outcomes.ts";
import { IdSchema, type TableInfo } from "../table.ts";
import { EMPTY_SCRATCH, findNode, WorkspaceSchema, type NodeId, type Workspace } from "../workspace.ts";

/** A run's `snapshot`: the workspace as it stood when the run ended. With its files, it can all be computed again. */
export interface RunState {
  workspace: Workspace;
  outcomes: Outcomes;
  /** Recorded, so that choosing among runs needs no parse of their SQL. */
  notFresh: NodeId[];
  /** The names that earlier runs were pinned under, by id. Its reports use those, whatever the names are now. */
  pins?: Record<string, string>;
  /** It came in a bundle, so its SQL may run only when a person asks. */
  received?: true;
}

export const RunStateSchema = v.object({
  workspace: WorkspaceSchema,
  outcomes: OutcomesSchema,
  notFresh: v.array(IdSchema),
  pins: v.optional(v.record(IdSchema, v.string())),
  received: v.optional(v.literal(true)),
});

export function recordState(workspace: Workspace, outcomes: Outcomes, clock: string): RunState {
  const { statuses } = analyse(workspace, outcomes, dayOf(clock));
  return {
    workspace: { ...workspace, scratch: EMPTY_SCRATCH, autoRun: false },
    outcomes: ownOutcomes(workspace, outcomes),
    notFresh: [...statuses].filter(([, { state }]) => state !== "fresh").map(([id]) => id),
  };
}

/** The table of a source, or of a cell that was fresh. */
export function freshTable({ workspace, outcomes, notFresh }: RunState, id: NodeId): TableInfo | undefined {
  const node = findNode(workspace, id);
  return node && !notFresh.includes(id) ? tableOf(node, outcomes) : undefined;
}
