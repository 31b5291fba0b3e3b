import * as v from "valibot";
import type { Contents } from "../../../model/format/format.ts";
import { CountSchema, IdSchema, Sha256Schema } from "../../../model/table.ts";

export const BUNDLE_SUFFIX = ".whence.zip";
export const MANIFEST_PATH = "manifest.json";

export interface Bundle {
  contents: Contents;
  /** Original files, by SHA-256. */
  files: ReadonlyMap<string, Blob>;
  /** Cache tables, by version. */
  caches: ReadonlyMap<string, Blob>;
}

const EntrySchema = v.object({
  path: v.string(),
  role: v.picklist(["cell", "report", "file", "cache", "runs"]),
  /** A cache table's version. */
  version: v.optional(IdSchema),
  size: CountSchema,
  sha256: Sha256Schema,
});
export type Entry = v.InferOutput<typeof EntrySchema>;

/** The envelope, which is the same in every format. The rest of the manifest is for `readContents`. */
export const ManifestSchema = v.looseObject({ application: v.literal("whence"), format: v.number() });
export const EntriesSchema = v.object({ entries: v.array(EntrySchema) });
