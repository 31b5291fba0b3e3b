import * as v from "valibot";
import { CheckResultSchema } from "./check.ts";
import { CountSchema, IdSchema, TableInfoSchema } from "./table.ts";
import type { NodeId, Workspace } from "./workspace.ts";

/** All that decides a cell's result. Freshness is never stored: a cell is fresh while this equals the present evidence. */
export const EvidenceSchema = v.object({
  /** The SQL by tokens, with references as node ids. */
  sql: v.string(),
  /** Keyed by input, so that swapping two inputs counts as a change. */
  inputs: v.record(IdSchema, v.string()),
});
export type Evidence = v.InferOutput<typeof EvidenceSchema>;

/** Local time with no zone, as `now()` gives it to a cell: "2026-07-31 09:30:00.000". */
export const ClockSchema = v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}$/));

export const ResultSchema = v.object({
  table: TableInfoSchema,
  evidence: EvidenceSchema,
  clock: ClockSchema,
  startedAt: v.string(),
  durationMs: v.number(),
  /** False where the SQL uses randomness, so that the table cannot be built again. */
  repeatable: v.boolean(),
  /** A collation changes what the cells below compute, yet shows in neither the values nor the type. */
  collated: v.boolean(),
  /** It ran without the casts that keep decimals, and may have lost some. In a past run it stays "as-recorded". */
  rounding: v.optional(v.picklist(["suspected", "as-recorded"])),
});
export type Result = v.InferOutput<typeof ResultSchema>;

const FailureSchema = v.object({
  evidence: EvidenceSchema,
  message: v.string(),
  /** Where in the SQL, as it was when it ran, the engine places the fault. */
  offset: v.optional(CountSchema),
});

/** The last evaluation of one check. It counts for as long as its evidence is the present one. */
const EvaluationSchema = v.object({
  check: IdSchema,
  evidence: EvidenceSchema,
  finding: CheckResultSchema,
  clock: ClockSchema,
  startedAt: v.string(),
  /** It came in a bundle. */
  received: v.optional(v.literal(true)),
});
export type Evaluation = v.InferOutput<typeof EvaluationSchema>;

export const OutcomeSchema = v.object({
  /** The last good result. A failure leaves it in place. */
  result: v.optional(ResultSchema),
  failure: v.optional(FailureSchema),
  /** Tables that the engine asked for and the parser had not seen. They hold while `basis` is unchanged. */
  discovered: v.optional(v.object({ basis: v.string(), names: v.array(v.string()) })),
  /** A cell or a source gave other rows here than the sender's. It stays until the person has noted it. */
  differed: v.optional(v.literal(true)),
  checks: v.optional(v.array(EvaluationSchema)),
});
export type Outcome = v.InferOutput<typeof OutcomeSchema>;

export const OutcomesSchema = v.record(IdSchema, OutcomeSchema);
export type Outcomes = Readonly<Record<NodeId, Outcome>>;

/** The outcomes without what deleted nodes have left behind. */
export function ownOutcomes({ nodes }: Workspace, outcomes: Outcomes): Outcomes {
  return Object.fromEntries(nodes.flatMap(({ id }) => (outcomes[id] ? [[id, outcomes[id]] as const] : [])));
}

export function sameEvidence(a: Evidence, b: Evidence): boolean {
  return a.sql === b.sql && changedInputs(a, b).length === 0;
}

export function changedInputs(a: Evidence, b: Evidence): NodeId[] {
  return Object.keys({ ...a.inputs, ...b.inputs }).filter((id) => a.inputs[id] !== b.inputs[id]);
}
