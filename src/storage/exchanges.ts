import * as v from "valibot";
import { FORMAT, readContents } from "../model/format/format.ts";
import { IdSchema } from "../model/table.ts";
import { EMPTY_SCRATCH, type Workspace } from "../model/workspace.ts";
import type { Database } from "./database.ts";
import { recordKey } from "./keys.ts";
import { storedSize } from "./usage.ts";

const MOST_STATES = 200;
const MOST_KEPT = 40;
const MOST_KEPT_BYTES = 50_000_000;

const KeptSchema = v.object({
  state: IdSchema,
  /** It left here in a bundle, the workspace began as it, or changes of it were accepted. */
  role: v.picklist(["sent", "opened", "accepted"]),
  at: v.string(),
  size: v.number(),
});
export type KeptState = v.InferOutput<typeof KeptSchema>;

export const ExchangesSchema = v.object({ states: v.array(IdSchema), kept: v.array(KeptSchema) });

/** `states` are the ids of the bundles that a workspace follows from, the latest first. Of those `kept`, it has the text. */
export type Exchanges = v.InferOutput<typeof ExchangesSchema>;

// Beside the document, so that a read-only tab can send too.
const indexKey = (workspace: string): string => recordKey(workspace, "exchanges");
const stateKey = (workspace: string, state: string): string => recordKey(workspace, `exchanged/${state}`);

export async function readExchanges(database: Database, workspace: string): Promise<Exchanges> {
  const stored = await database.get(indexKey(workspace));
  return v.is(ExchangesSchema, stored) ? stored : { states: [], kept: [] };
}

/** Undefined where it is not kept, or cannot be read. */
export async function readState(database: Database, workspace: string, state: string): Promise<Workspace | undefined> {
  const stored = await database.get(stateKey(workspace, state));
  try {
    return readContents({ ...(v.is(v.object({}), stored) ? stored : {}), outcomes: {}, runs: [] }, state).workspace;
  } catch {
    return undefined;
  }
}

/** Keeps `copy` as the first of `states`, and lets the oldest go. Gives all that the workspace now follows from. */
export async function keepState(
  database: Database,
  workspace: string,
  { states, copy, role, now }: { states: readonly string[]; copy: Workspace; role: KeptState["role"]; now: Date },
): Promise<string[]> {
  const known = await readExchanges(database, workspace);
  const [state] = states;
  // A state is only ever what it first was, whatever a later bundle claims under its id.
  if (known.kept.some((each) => each.state === state)) return known.states;
  const record = { format: FORMAT, workspace: { ...copy, scratch: EMPTY_SCRATCH } };
  const all = [{ state, role, at: now.toISOString(), size: storedSize(record) }, ...known.kept];
  let bytes = 0;
  const kept = all.filter(({ size }, at) => ((bytes += size) <= MOST_KEPT_BYTES && at < MOST_KEPT) || at === 0);
  const news = states.filter((each) => !known.states.includes(each));
  const exchanges: Exchanges = { states: [...new Set([...news, ...known.states])].slice(0, MOST_STATES), kept };
  await database.commit({
    puts: [
      [indexKey(workspace), exchanges],
      [stateKey(workspace, state), record],
    ],
    deletes: all.slice(kept.length).map((each) => stateKey(workspace, each.state)),
  });
  return exchanges.states;
}
