import { trustIn } from "../received.ts";
import type { SourceRun } from "./runs.ts";

/** Whether a report may run the run's SQL as it shows. */
export function isAllowed({ snapshot, allowed }: SourceRun): boolean {
  return allowed === true || trustIn(snapshot).mayRunUnasked;
}

/** A person has agreed to run the SQL of one received run, or of all. */
export function withAllowed(runs: readonly SourceRun[], only?: string): readonly SourceRun[] {
  const isMeant = (run: SourceRun): boolean => !isAllowed(run) && (only === undefined || run.id === only);
  return runs.some(isMeant) ? runs.map((run) => (isMeant(run) ? { ...run, allowed: true } : run)) : runs;
}
