import * as v from "valibot";
import { HabitsSchema } from "../model/history/habit.ts";
import { ParameterValueSchema } from "../model/parameter.ts";
import { IdSchema, Sha256Schema } from "../model/table.ts";
import type { Database } from "./database.ts";
import { recordKey } from "./keys.ts";

/** They lie beside the document and outside its revision, so a read-only tab can write them too. */
export const SIDE_RECORDS = {
  /** What a workspace came here with, which in a handover no run records. */
  arrived: v.object({
    files: v.array(Sha256Schema),
    parameters: v.record(IdSchema, ParameterValueSchema),
    habits: HabitsSchema,
  }),
  /** When a backup or a folder last had all of it. */
  exported: v.string(),
  /** The last offer to make a copy outside the browser. */
  reminded: v.object({ reason: v.picklist(["first-work", "pin", "week"]), at: v.string() }),
};

type Name = keyof typeof SIDE_RECORDS;
type SideRecord<N extends Name> = v.InferOutput<(typeof SIDE_RECORDS)[N]>;
export type Arrival = SideRecord<"arrived">;
export type Reminder = SideRecord<"reminded">;

/** Undefined where it is missing or damaged. */
export async function readSideRecord<N extends Name>(
  database: Database,
  workspace: string,
  name: N,
): Promise<SideRecord<N> | undefined> {
  const stored = v.safeParse(SIDE_RECORDS[name], await database.get(recordKey(workspace, name)));
  return stored.success ? stored.output : undefined;
}

export function writeSideRecord<N extends Name>(
  database: Database,
  workspace: string,
  name: N,
  record: SideRecord<N>,
): Promise<void> {
  return database.commit({ puts: [[recordKey(workspace, name), record]], deletes: [] });
}
