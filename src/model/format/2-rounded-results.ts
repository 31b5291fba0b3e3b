import { mayRound } from "../../sql/decimals/may-round.ts";
import { queryInputs, queryOf } from "../checks/reads.ts";
import { fingerprintOf } from "../graph/references.ts";
import { isTableNode, tableOf, versionOf } from "../kinds.ts";
import type { Evaluation, Outcome, Outcomes, Result } from "../outcomes.ts";
import { parameterLiteral } from "../parameter.ts";
import { findNode, type Cell, type Node, type NodeId, type Workspace } from "../workspace.ts";

interface StoredState {
  workspace: Workspace;
  outcomes: Outcomes;
}

/** In format 1, a node's id or "same" stands for what the snapshot before has. */
interface OlderPackedState {
  workspace: Omit<Workspace, "nodes"> & { nodes: (Node | NodeId)[] };
  outcomes: Record<NodeId, Outcome | "same">;
  notFresh: NodeId[];
}

/**
 * Format 1 ran SQL without the casts that keep decimals. A present result that may have lost some becomes stale, and
 * such a verdict pending. A past one stays what it was, and is marked so that it is rebuilt the same way.
 */
export function markRoundedResults(older: Record<string, unknown>): Record<string, unknown> {
  const { workspace, outcomes, runs } = older as unknown as StoredState & { runs: { snapshot?: OlderPackedState }[] };
  let before: StoredState | undefined;
  const markedRuns = runs.map((run) => {
    if (!run.snapshot) return run;
    const then = (before = unpacked(run.snapshot, before));
    const { notFresh } = run.snapshot;
    const marked = mapValues(run.snapshot.outcomes, (outcome, id) => {
      if (outcome === "same") return outcome;
      return withMark(then, id, notFresh.includes(id) ? outcome : refingerprinted(then, id, outcome), "as-recorded");
    });
    return { ...run, snapshot: { ...run.snapshot, outcomes: marked } };
  });

  const now = { workspace, outcomes };
  const marked = mapValues(outcomes, (outcome, id) => {
    const checks = outcome.checks?.filter((evaluation) => !restsOnRounding(now, id, evaluation));
    return { ...withMark(now, id, outcome, "suspected"), ...(checks && { checks }) };
  });
  return { ...older, outcomes: marked, runs: markedRuns };
}

function mapValues<T>(record: Record<string, T>, change: (value: T, key: string) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

function unpacked({ workspace, outcomes }: OlderPackedState, before: StoredState | undefined): StoredState {
  const nodes = workspace.nodes.flatMap((node) =>
    typeof node === "string" ? ((before && findNode(before.workspace, node)) ?? []) : node,
  );
  const entries = Object.entries(outcomes).map(([id, each]) => [id, each === "same" ? before?.outcomes[id] : each]);
  return { workspace: { ...workspace, nodes }, outcomes: Object.fromEntries(entries) };
}

/** Format 1 took a few names for tables that are not. What was fresh in a kept run must stay so, or its rows are lost. */
function refingerprinted({ workspace }: StoredState, id: NodeId, outcome: Outcome): Outcome {
  const { result } = outcome;
  const cell = findNode(workspace, id);
  if (!result || cell?.kind !== "cell") return outcome;
  return { ...outcome, result: { ...result, evidence: { ...result.evidence, sql: fingerprintOf(workspace, cell) } } };
}

function withMark(state: StoredState, id: NodeId, outcome: Outcome, rounding: Result["rounding"]): Outcome {
  const { result } = outcome;
  const cell = findNode(state.workspace, id);
  if (!result || cell?.kind !== "cell") return outcome;
  const inputs = Object.entries(result.evidence.inputs);
  // Where the SQL or an input has changed since, nothing tells what ran, and taking that back must not make it fresh.
  const isAsItRan =
    result.evidence.sql === fingerprintOf(state.workspace, cell) &&
    inputs.every(([input, version]) => {
      const node = findNode(state.workspace, input);
      return node && versionOf(node, state.outcomes) === version;
    });
  const isSafe = isAsItRan && !couldRound(state, cell, Object.keys(result.evidence.inputs));
  return isSafe ? outcome : { ...outcome, result: { ...result, rounding } };
}

function restsOnRounding(state: StoredState, id: NodeId, { check }: Evaluation): boolean {
  const node = findNode(state.workspace, id);
  const rule = isTableNode(node) ? node.checks?.find((each) => each.id === check)?.rule : undefined;
  return rule?.kind === "query" && couldRound(state, queryOf(rule), queryInputs(state.workspace, rule));
}

function couldRound({ workspace, outcomes }: StoredState, { sql }: Cell, ids: NodeId[]): boolean {
  const inputs = ids.flatMap((id) => findNode(workspace, id) ?? []);
  return mayRound(sql, {
    columns: inputs.flatMap((input) => tableOf(input, outcomes)?.columns ?? []),
    parameters: inputs.flatMap((input) => (input.kind === "parameter" ? parameterLiteral(input.value) : [])),
  });
}
