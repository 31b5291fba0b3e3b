import * as v from "valibot";
import type { TableInfo } from "../table.ts";
import { PackedTableSchema, packTable, supplied, unpackTable, withoutRepeats } from "./repeats.ts";
import { CellRunSchema, CheckRunSchema, type CellRun, type CheckRun } from "./runs.ts";

const CELL_REPEATS = ["name", "sql"] as const;
const CHECK_REPEATS = ["name", "rule", "description", "severity", "detail"] as const;

const VersionSchema = v.string();
const InputSchema = CellRunSchema.entries.inputs.item;
const [SucceededSchema, ...otherOutcomes] = CellRunSchema.entries.outcome.options;

/** A bare version stands for the input that the cell last had in that place. */
export const PackedCellRunSchema = v.object({
  ...v.partial(CellRunSchema, CELL_REPEATS).entries,
  inputs: v.array(v.lazy((input) => (typeof input === "string" ? VersionSchema : InputSchema))),
  outcome: v.variant("kind", [v.object({ ...SucceededSchema.entries, table: PackedTableSchema }), ...otherOutcomes]),
});
type PackedCellRun = v.InferOutput<typeof PackedCellRunSchema>;

export const PackedCheckRunSchema = v.partial(CheckRunSchema, CHECK_REPEATS);
type PackedCheckRun = v.InferOutput<typeof PackedCheckRunSchema>;

function madeBy(cell: CellRun | undefined): TableInfo | undefined {
  return cell?.outcome.kind === "succeeded" ? cell.outcome.table : undefined;
}

/** `base` is the same cell's execution before this one. */
export function packCellRun(cell: CellRun, base: CellRun | undefined): PackedCellRun {
  const { inputs, outcome } = cell;
  return {
    ...withoutRepeats(cell, base, CELL_REPEATS),
    inputs: inputs.map((input, at) => {
      const before = base?.inputs.at(at);
      return input.node === before?.node && input.name === before.name ? input.version : input;
    }),
    outcome: outcome.kind === "succeeded" ? { ...outcome, table: packTable(outcome.table, madeBy(base)) } : outcome,
  };
}

export function unpackCellRun(packed: PackedCellRun, base: CellRun | undefined): CellRun {
  const { name, sql, inputs, outcome } = packed;
  return {
    ...packed,
    name: supplied(name ?? base?.name),
    sql: supplied(sql ?? base?.sql),
    inputs: inputs.map((input, at) =>
      typeof input === "string" ? { ...supplied(base?.inputs.at(at)), version: input } : input,
    ),
    outcome: outcome.kind === "succeeded" ? { ...outcome, table: unpackTable(outcome.table, madeBy(base)) } : outcome,
  };
}

/** `base` is the same check's evaluation before this one. */
export function packCheckRun(check: CheckRun, base: CheckRun | undefined): PackedCheckRun {
  return withoutRepeats(check, base, CHECK_REPEATS);
}

export function unpackCheckRun(packed: PackedCheckRun, base: CheckRun | undefined): CheckRun {
  return {
    ...packed,
    name: supplied(packed.name ?? base?.name),
    rule: supplied(packed.rule ?? base?.rule),
    description: supplied(packed.description ?? base?.description),
    severity: supplied(packed.severity ?? base?.severity),
    detail: supplied(packed.detail ?? base?.detail),
  };
}
