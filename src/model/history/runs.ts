import * as v from "valibot";
import { CheckResultSchema, CheckSchema, RuleSchema } from "../check.ts";
import { ClockSchema } from "../outcomes.ts";
import { CountSchema, IdSchema, TableInfoSchema } from "../table.ts";
import { RunChangeSchema } from "./changes.ts";
import { RunStateSchema } from "./run-state.ts";
import { SourceRecordSchema } from "./source-records.ts";

/** One execution of one cell. Names are as they were then. */
export const CellRunSchema = v.object({
  id: IdSchema,
  node: IdSchema,
  name: v.string(),
  sql: v.string(),
  inputs: v.array(v.object({ node: IdSchema, name: v.string(), version: v.string() })),
  startedAt: v.string(),
  durationMs: v.number(),
  outcome: v.variant("kind", [
    v.object({ kind: v.literal("succeeded"), table: TableInfoSchema, unchanged: v.boolean() }),
    v.object({ kind: v.literal("failed"), message: v.string() }),
    v.object({ kind: v.literal("cancelled") }),
  ]),
});
export type CellRun = v.InferOutput<typeof CellRunSchema>;

/** One evaluation of one check. Names and sentences are as they were then. */
export const CheckRunSchema = v.object({
  node: IdSchema,
  name: v.string(),
  /** Of the node's table. */
  version: IdSchema,
  check: IdSchema,
  rule: RuleSchema,
  description: v.string(),
  severity: CheckSchema.entries.severity,
  outcome: CheckResultSchema.entries.state,
  /** The offending rows. */
  count: CountSchema,
  detail: v.string(),
  startedAt: v.string(),
  durationMs: v.number(),
});
export type CheckRun = v.InferOutput<typeof CheckRunSchema>;

export const SourceRunSchema = v.object({
  id: IdSchema,
  startedAt: v.string(),
  clock: ClockSchema,
  /** Null while it runs, and for good if the tab closed on it. */
  endedAt: v.nullable(v.string()),
  /** The name of the node that it ran up to; null for the whole workspace. */
  target: v.nullable(v.string()),
  /** The name of the node that it ran from. */
  from: v.optional(v.string()),
  cells: v.array(CellRunSchema),
  checks: v.optional(v.array(CheckRunSchema)),
  /** The sources whose table or files are other than the records before it last gave. */
  sources: v.optional(v.array(SourceRecordSchema)),
  /** Nobody asked for a Source Run: checks were evaluated by themselves, as after an import. */
  checksOnly: v.optional(v.literal(true)),
  blocked: v.array(v.string()),
  cancelled: v.boolean(),
  /** Since the run before. Absent where that is not known. */
  changes: v.optional(v.array(RunChangeSchema)),
  /** How many records between it and the one before have been let go. */
  goneBefore: v.optional(CountSchema),
  /** The name that it is pinned under. */
  pin: v.optional(v.string()),
  /** It was received, and a person here has agreed that reports run its SQL. That holds for nobody else. */
  allowed: v.optional(v.literal(true)),
  /** Present for as long as the run is kept. */
  snapshot: v.optional(RunStateSchema),
});
export type SourceRun = v.InferOutput<typeof SourceRunSchema>;

export interface RunSummary {
  id: string;
  ran: string[];
  failed: { name: string; message: string }[];
  blocked: string[];
  cancelled: boolean;
}

export function summariseRun(run: SourceRun): RunSummary {
  return {
    id: run.id,
    ran: run.cells.filter(({ outcome }) => outcome.kind === "succeeded").map(({ name }) => name),
    failed: run.cells.flatMap(({ name, outcome }) =>
      outcome.kind === "failed" ? [{ name, message: outcome.message }] : [],
    ),
    blocked: [...run.blocked],
    cancelled: run.cancelled || run.endedAt === null,
  };
}
