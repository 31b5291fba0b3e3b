import * as v from "valibot";
import { foldName } from "../../sql/names.ts";
import { PackedRunSchema, unpackRuns } from "../history/packing.ts";
import type { SourceRun } from "../history/runs.ts";
import { OutcomesSchema, type Outcomes } from "../outcomes.ts";
import { Refusal } from "../refusal.ts";
import { WorkspaceSchema, type Workspace } from "../workspace.ts";
import { MIGRATIONS } from "./migrations.ts";

/** All of a workspace but its files and cache tables, as both IndexedDB and a bundle hold it. */
export interface Contents {
  workspace: Workspace;
  outcomes: Outcomes;
  runs: readonly SourceRun[];
}

/** The present workspace, or a snapshot. */
export type WorkspaceState = Pick<Contents, "workspace" | "outcomes">;

export const FORMAT = MIGRATIONS.length + 1;

const VersionedSchema = v.looseObject({ format: v.pipe(v.number(), v.integer(), v.minValue(1)) });

function hasDistinctIds({ nodes }: Workspace): boolean {
  return new Set(nodes.map((node) => node.id)).size === nodes.length;
}

function hasDistinctNames({ nodes }: Workspace): boolean {
  return new Set(nodes.map((node) => foldName(node.name))).size === nodes.length;
}

const RunsSchema = v.pipe(
  v.array(PackedRunSchema),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    const runs = unpackRuns(dataset.value);
    if (!runs) addIssue({ message: "a run refers to something that the one before it lacks" });
    return runs ?? NEVER;
  }),
  v.checkItems(
    ({ snapshot }) => !snapshot || (hasDistinctIds(snapshot.workspace) && hasDistinctNames(snapshot.workspace)),
    "two nodes share an id or a name",
  ),
);

const ContentsSchema = v.object({
  workspace: v.pipe(
    WorkspaceSchema,
    v.check(hasDistinctIds, "two nodes share an id"),
    v.check(hasDistinctNames, "two nodes share a name"),
  ),
  outcomes: OutcomesSchema,
  runs: RunsSchema,
});

/** Checks and migrates contents of any format up to the present one. `label` names them in a refusal. */
export function readContents(raw: unknown, label: string): Contents {
  const versioned = parseOrRefuse(VersionedSchema, raw, label);
  refuseNewerFormat(versioned.format, label);
  return parseOrRefuse(ContentsSchema, migrate(versioned, label), label);
}

function migrate(contents: v.InferOutput<typeof VersionedSchema>, label: string): unknown {
  try {
    return MIGRATIONS.slice(contents.format - 1).reduce<Record<string, unknown>>(
      (older, step) => step(older),
      contents,
    );
  } catch (cause) {
    const message = `${label} could not be brought from format ${contents.format} to ${FORMAT}, and may be damaged. It has not been changed.`;
    throw new Refusal("damaged", message, { cause });
  }
}

export function refuseNewerFormat(format: number, label: string): void {
  if (format <= FORMAT) return;
  throw new Refusal(
    "newer-format",
    `${label} was saved by a newer version of Whence (format ${format}; this one reads up to ${FORMAT}). Update Whence to open it.`,
  );
}

export function parseOrRefuse<Schema extends v.GenericSchema>(
  schema: Schema,
  raw: unknown,
  label: string,
): v.InferOutput<Schema> {
  const checked = v.safeParse(schema, raw, { abortEarly: true });
  if (checked.success) return checked.output;
  const [issue] = checked.issues;
  const place = v.getDotPath(issue);
  throw new Refusal("damaged", `${label} is damaged${place ? ` at ${place}` : ""}: ${issue.message.slice(0, 200)}.`);
}
