import { changesBetween } from "../../model/history/changes.ts";
import { pruned } from "../../model/history/kept.ts";
import { retained } from "../../model/history/retention.ts";
import { recordState } from "../../model/history/run-state.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import type { Session } from "../session/session.ts";

/** The others are read afresh each time, since a person can pin one while a run goes on. */
function runsBefore(session: Session, run: SourceRun): readonly SourceRun[] {
  const { runs } = session.state.value;
  return runs.at(-1)?.id === run.id ? runs.slice(0, -1) : runs;
}

/** Adds the record of the run in progress, or brings it up to date. */
export function recordRun(session: Session, run: SourceRun): void {
  session.dispatch({ kind: "runs", runs: [...runsBefore(session, run), run] });
}

/** Records a run that has ended, with the workspace as it now stands, and lets the oldest snapshot and records go. */
export function recordEnd(session: Session, run: SourceRun): void {
  const { workspace, outcomes } = session.state.value;
  const earlier = runsBefore(session, run);
  const previous = earlier.findLast(({ checksOnly, endedAt }) => !checksOnly && endedAt !== null);
  const before = previous ? previous.snapshot?.workspace : { ...workspace, nodes: [] };
  const pins = earlier.flatMap(({ id, pin }) => (pin === undefined ? [] : [[id, pin] as const]));
  const ended = {
    ...run,
    ...(before && { changes: changesBetween(before, workspace) }),
    snapshot: {
      ...recordState(workspace, outcomes, run.clock),
      ...(pins.length > 0 && { pins: Object.fromEntries(pins) }),
    },
  };
  session.dispatch({ kind: "runs", runs: retained(pruned([...earlier, ended]), workspace) });
}

export function dropOldRecords(session: Session): void {
  session.dispatch({ kind: "runs", runs: retained(session.state.value.runs, session.workspace) });
}
