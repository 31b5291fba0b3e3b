import * as v from "valibot";
import { sameJson } from "../canonical.ts";
import { EvidenceSchema, OutcomeSchema, ResultSchema, type Outcome, type Result } from "../outcomes.ts";
import { IdSchema } from "../table.ts";
import { findNode, isTyped, NodeSchema, WorkspaceSchema, type Node } from "../workspace.ts";
import { packTyped, SharedTypedSchema, unpackTyped } from "./packed-typed.ts";
import { Lacking, PackedTableSchema, packTable, supplied, unpackTable, withoutRepeats } from "./repeats.ts";
import { RunStateSchema, type RunState } from "./run-state.ts";

const SAME = "same";

const PackedResultSchema = v.object({
  ...ResultSchema.entries,
  table: PackedTableSchema,
  evidence: v.partial(EvidenceSchema, ["sql"]),
});
const PackedOutcomeSchema = v.object({ ...OutcomeSchema.entries, result: v.optional(PackedResultSchema) });
type PackedOutcome = v.InferOutput<typeof PackedOutcomeSchema>;

/** Where a node or an outcome is as in the state before, its id or "same" stands for it. */
export const PackedStateSchema = v.object({
  ...RunStateSchema.entries,
  workspace: v.object({
    ...WorkspaceSchema.entries,
    nodes: v.array(v.lazy((node) => (typeof node === "string" ? IdSchema : NodeSchema))),
  }),
  outcomes: v.record(
    IdSchema,
    v.lazy((outcome) => (outcome === SAME ? v.literal(SAME) : PackedOutcomeSchema)),
  ),
  sharedTyped: v.optional(v.array(SharedTypedSchema)),
});
type PackedState = v.InferOutput<typeof PackedStateSchema>;

export function packState(state: RunState, base: RunState | undefined): PackedState {
  if (!base) return state;
  const { workspace } = state;
  const sharedTyped: PackedState["sharedTyped"] = [];
  const nodes = workspace.nodes.map((node) => {
    const before = findNode(base.workspace, node.id);
    if (sameJson(node, before)) return node.id;
    if (!isTyped(node) || !isTyped(before)) return node;
    const { rest, shared } = packTyped(node.typed, before.typed);
    sharedTyped.push({ node: node.id, ...shared });
    return { ...node, typed: rest };
  });
  const outcomes = Object.entries(state.outcomes).map(
    ([id, each]) =>
      [id, sameJson(each, base.outcomes[id]) ? SAME : packOutcome(each, base.outcomes[id]?.result)] as const,
  );
  const packed = { ...state, workspace: { ...workspace, nodes }, outcomes: Object.fromEntries(outcomes) };
  return sharedTyped.length > 0 ? { ...packed, sharedTyped } : packed;
}

function packOutcome(outcome: Outcome, base: Result | undefined): PackedOutcome {
  const { result } = outcome;
  if (!result) return outcome;
  const evidence = withoutRepeats(result.evidence, base?.evidence, ["sql"]);
  return { ...outcome, result: { ...result, table: packTable(result.table, base?.table), evidence } };
}

export function unpackState({ sharedTyped = [], ...packed }: PackedState, base: RunState | undefined): RunState {
  const earlier = (id: string): Node => supplied(base && findNode(base.workspace, id));
  const sharing = new Map(sharedTyped.map((shared) => [shared.node, shared]));
  const nodes = packed.workspace.nodes.map((node): Node => {
    if (typeof node === "string") return earlier(node);
    const shared = sharing.get(node.id);
    if (!shared) return node;
    const before = earlier(node.id);
    if (!isTyped(node) || !isTyped(before)) throw new Lacking();
    return { ...node, typed: unpackTyped(node.typed, shared, before.typed) };
  });
  const outcomes: Record<string, Outcome> = {};
  for (const { id } of nodes) {
    const [stated, before] = [packed.outcomes[id], base?.outcomes[id]];
    if (stated) outcomes[id] = stated === SAME ? supplied(before) : unpackOutcome(stated, before?.result);
  }
  return { ...packed, workspace: { ...packed.workspace, nodes }, outcomes };
}

function unpackOutcome({ result, ...rest }: PackedOutcome, base: Result | undefined): Outcome {
  if (!result) return rest;
  const { sql, ...inputs } = result.evidence;
  const evidence = { sql: supplied(sql ?? base?.evidence.sql), ...inputs };
  return { result: { ...result, table: unpackTable(result.table, base?.table), evidence }, ...rest };
}
