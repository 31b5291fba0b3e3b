import type { Session } from "../../core/session/session.ts";
import { habitOf, type Habit, type Habits } from "../../model/history/habit.ts";
import { allFiles } from "../../model/kinds.ts";
import { nodesOfKind, type Source, type Workspace } from "../../model/workspace.ts";
import { readSideRecord, writeSideRecord, type Arrival } from "../../storage/side-records.ts";

export type { Arrival };

/** A trimmed workbook counts as its original too. */
export function inputsOf(workspace: Workspace): Omit<Arrival, "habits"> {
  return {
    files: allFiles(workspace).flatMap(({ sha256, trimmedFrom }) => [sha256, trimmedFrom ?? []].flat()),
    parameters: Object.fromEntries(nodesOfKind(workspace, "parameter").map(({ id, value }) => [id, value])),
  };
}

/** Neither this nor reading it fails, since storage that fails has a warning of its own. */
export function noteArrival(
  { host, id, workspace }: Pick<Session, "host" | "id" | "workspace">,
  habits: Habits = {},
): Promise<void> {
  return writeSideRecord(host.database, id, "arrived", { ...inputsOf(workspace), habits }).catch(() => undefined);
}

/** Undefined for a workspace that began here. */
export function arrivalOf({ host, id }: Session): Promise<Arrival | undefined> {
  return readSideRecord(host.database, id, "arrived").catch(() => undefined);
}

export async function habitIn(session: Session, source: Source): Promise<Habit | undefined> {
  return habitOf(session.state.value.runs, source, (await arrivalOf(session))?.habits);
}
