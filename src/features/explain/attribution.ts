import type { Digits } from "../../model/digits.ts";
import { MissingColumn } from "./queries/read-figure.ts";
import type { Stage } from "./queries/stages.ts";
import type { Runs } from "./run-pair.ts";
import { findSourceSteps, type SourceSteps } from "./source-steps.ts";
import { Workbench } from "./state-tables.ts";
import type { Change } from "./steps/bridge.ts";
import { changedSources, otherChanges } from "./steps/changes.ts";
import { amountOf } from "./steps/figure-value.ts";
import { CannotRun, Halfway } from "./steps/intermediate-states.ts";

/** All that changed above a figure, and the means to compute it with only some of that applied. */
export interface Inquiry {
  sources: SourceSteps[];
  halfway: Halfway;
  workbench: Workbench;
}

export async function inquire(runs: Runs): Promise<Inquiry> {
  const sources: SourceSteps[] = [];
  for (const pair of changedSources(runs.pairing)) sources.push(await findSourceSteps(runs, pair));
  const stages = stagesByChange(sources);
  const halfway = new Halfway(runs.pairing, [...stages.keys(), ...otherChanges(runs.pairing)]);
  return { sources, halfway, workbench: new Workbench(runs, halfway, stages) };
}

/** The same inquiry, with a stop on the way to `change` at which its source is `stage`. */
export function withStop(runs: Runs, inquiry: Inquiry, change: Change, stage: Stage): Inquiry & { stop: Change } {
  const stop = { ...change };
  const changes = inquiry.halfway.changes.flatMap((each) => (each === change ? [stop, each] : [each]));
  const halfway = new Halfway(runs.pairing, changes);
  const stages = stagesByChange(inquiry.sources).set(stop, stage);
  return { ...inquiry, stop, halfway, workbench: new Workbench(runs, halfway, stages) };
}

function stagesByChange(sources: readonly SourceSteps[]): Map<Change, Stage | undefined> {
  return new Map(sources.flatMap(({ steps }) => steps).map(({ change, stage }) => [change, stage]));
}

/** The figure with these changes applied. Rejects with `CannotRun` where there is none. */
export async function amountIn(
  runs: Runs,
  { halfway, workbench }: Inquiry,
  applied: readonly Change[],
): Promise<Digits> {
  const { id, name } = runs.nodes.after;
  const reading = await workbench.read(halfway.plan(applied)).catch((error: unknown) => {
    throw error instanceof MissingColumn ? new CannotRun(id, `${name} has no column ${error.column}`) : error;
  });
  if (reading.rows > 1) throw new CannotRun(id, `several rows of ${name} could be the one meant`);
  const amount = amountOf(reading);
  if (!amount) throw new CannotRun(id, "the value is not a number");
  return amount;
}
