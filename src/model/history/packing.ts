import * as v from "valibot";
import { PackedStateSchema, packState, unpackState } from "./packed-state.ts";
import {
  packCellRun,
  packCheckRun,
  PackedCellRunSchema,
  PackedCheckRunSchema,
  unpackCellRun,
  unpackCheckRun,
} from "./packed-steps.ts";
import { Lacking } from "./repeats.ts";
import type { RunState } from "./run-state.ts";
import { SourceRunSchema, type CellRun, type CheckRun, type SourceRun } from "./runs.ts";

/** A run as storage and bundles hold it: without what it repeats of the runs before it. */
export const PackedRunSchema = v.object({
  ...SourceRunSchema.entries,
  cells: v.array(PackedCellRunSchema),
  checks: v.optional(v.array(PackedCheckRunSchema)),
  snapshot: v.optional(PackedStateSchema),
});
export type PackedRun = v.InferOutput<typeof PackedRunSchema>;

type CheckName = Pick<CheckRun, "node" | "check">;

/** The last of each thing in the runs so far, which is what the next run is packed against. */
class Bases {
  snapshot: RunState | undefined;
  readonly #cells = new Map<string, CellRun>();
  readonly #checks = new Map<string, CheckRun>();

  takeIn({ cells, checks = [], snapshot }: SourceRun): void {
    for (const cell of cells) this.#cells.set(cell.node, cell);
    for (const check of checks) this.#checks.set(`${check.node} ${check.check}`, check);
    this.snapshot = snapshot ?? this.snapshot;
  }

  ofCell({ node }: Pick<CellRun, "node">): CellRun | undefined {
    return this.#cells.get(node);
  }

  ofCheck({ node, check }: CheckName): CheckRun | undefined {
    return this.#checks.get(`${node} ${check}`);
  }

  ofRun({ cells, checks = [], snapshot }: SourceRun): (object | undefined)[] {
    const steps = [...cells.map((cell) => this.ofCell(cell)), ...checks.map((check) => this.ofCheck(check))];
    return [...steps, snapshot && this.snapshot];
  }
}

const lastPacked = new WeakMap<SourceRun, { against: (object | undefined)[]; packed: PackedRun }>();

/** A run that is packed against the same things as last time gives the same object, so storage can skip it. */
export function packRuns(runs: readonly SourceRun[]): PackedRun[] {
  const bases = new Bases();
  return runs.map((run) => {
    const [against, last] = [bases.ofRun(run), lastPacked.get(run)];
    const packed = last?.against.every((base, at) => base === against[at]) ? last.packed : packRun(run, bases);
    lastPacked.set(run, { against, packed });
    bases.takeIn(run);
    return packed;
  });
}

function packRun(run: SourceRun, bases: Bases): PackedRun {
  const { cells, checks, snapshot } = run;
  return {
    ...run,
    cells: cells.map((cell) => packCellRun(cell, bases.ofCell(cell))),
    ...(checks && { checks: checks.map((check) => packCheckRun(check, bases.ofCheck(check))) }),
    ...(snapshot && { snapshot: packState(snapshot, bases.snapshot) }),
  };
}

/** Undefined where a run leans on something that those before it lack. */
export function unpackRuns(packed: readonly PackedRun[]): SourceRun[] | undefined {
  const bases = new Bases();
  try {
    return packed.map((each) => {
      const run = unpackRun(each, bases);
      bases.takeIn(run);
      return run;
    });
  } catch (error) {
    if (error instanceof Lacking) return undefined;
    throw error;
  }
}

function unpackRun({ cells, checks, snapshot, ...run }: PackedRun, bases: Bases): SourceRun {
  return {
    ...run,
    cells: cells.map((cell) => unpackCellRun(cell, bases.ofCell(cell))),
    ...(checks && { checks: checks.map((check) => unpackCheckRun(check, bases.ofCheck(check))) }),
    ...(snapshot && { snapshot: unpackState(snapshot, bases.snapshot) }),
  };
}
