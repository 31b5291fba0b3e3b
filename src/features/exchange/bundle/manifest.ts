import * as v from "valibot";
import type { Assets } from "../../../core/session/assets.ts";
import type { Contents } from "../../../model/format/format.ts";
import { DigestsSchema } from "../../../model/format/pinned-tables.ts";
import { HabitsSchema, type Habits } from "../../../model/history/habit.ts";
import { ownText } from "../../../model/kinds.ts";
import { CountSchema, IdSchema, Sha256Schema } from "../../../model/table.ts";
import type { Workspace } from "../../../model/workspace.ts";

export const BUNDLE_SUFFIX = ".whence.zip";
export const MANIFEST_PATH = "manifest.json";

export interface Bundle extends Assets {
  contents: Contents;
  /** The id of this state of the workspace, and then of those that it follows from, the latest first. */
  states?: readonly string[];
  /** How the sources are fed, which a bundle without history would not show. */
  habits?: Habits;
}

export type Sending = Pick<Bundle, "states" | "habits" | "digests">;

const EntrySchema = v.object({
  path: v.string(),
  role: v.picklist(["cell", "report", "file", "cache", "runs"]),
  /** A cache table's version. */
  version: v.optional(IdSchema),
  size: CountSchema,
  sha256: Sha256Schema,
});
export type ManifestEntry = v.InferOutput<typeof EntrySchema>;

/** The envelope, which is the same in every format. The rest of the manifest is for `readContents`. */
export const ManifestSchema = v.looseObject({ application: v.literal("whence"), format: v.number() });
export const EntriesSchema = v.object({ entries: v.array(EntrySchema) });
export const SendingSchema = v.object({
  exportedAt: v.fallback(v.optional(v.pipe(v.string(), v.isoTimestamp())), undefined),
  states: v.optional(v.array(IdSchema), []),
  habits: v.optional(HabitsSchema, {}),
  digests: v.optional(DigestsSchema, {}),
});

/** The nodes whose text a bundle also holds as a file of its own, for a person to read. */
export const READABLE = [
  { role: "cell", folder: "cells", extension: "sql", noun: "SQL" },
  { role: "report", folder: "reports", extension: "md", noun: "Markdown" },
] as const;

export function readablesOf({ nodes }: Workspace, role: "cell" | "report"): { name: string; text: string }[] {
  return nodes.flatMap((node) => (node.kind === role ? { name: node.name, text: ownText(node) ?? "" } : []));
}
