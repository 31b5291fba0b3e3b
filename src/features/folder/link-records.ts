import * as v from "valibot";
import type { UnreadableFile } from "../../core/session/folder-status.ts";
import { WorkspaceSchema } from "../../model/workspace.ts";
import type { Image, TextFile } from "./layout/image.ts";
import { ManifestSchema } from "./layout/manifest.ts";

/** A field that the type gains fails to compile until it is stored too. */
type FieldsOf<Stored> = Record<keyof Stored, v.GenericSchema>;

const StringsSchema = v.pipe(v.array(v.string()), v.readonly());

const TextFileSchema = v.object({
  hash: v.string(),
  text: v.string(),
  isGuessed: v.optional(v.boolean()),
} satisfies FieldsOf<TextFile>);

const UnreadableSchema = v.object({
  path: v.string(),
  line: v.optional(v.number()),
  message: v.string(),
  node: v.optional(v.string()),
  holds: v.optional(StringsSchema),
} satisfies FieldsOf<UnreadableFile>);

const ImageSchema = v.object({
  workspace: WorkspaceSchema,
  texts: v.record(v.string(), v.optional(TextFileSchema)),
  manifest: v.optional(ManifestSchema),
  places: v.record(v.string(), v.optional(v.string())),
  foreign: StringsSchema,
  leftOut: v.record(v.string(), v.string()),
  unreadable: v.pipe(v.array(UnreadableSchema), v.readonly()),
  hasMoved: v.optional(v.boolean()),
} satisfies FieldsOf<Image>);

export const AgreementSchema = v.object({
  image: ImageSchema,
  /** The keys of what both have changed since. */
  conflicts: StringsSchema,
  /** The name that the workspace has here, since the folder's was taken. */
  alias: v.optional(v.string()),
  evenIfVeryLarge: v.optional(v.boolean()),
});

/** What this browser and the folder last agreed on. */
export type Agreement = v.InferOutput<typeof AgreementSchema>;

export const ProgressSchema = v.object({
  /** By path, the hashes of what writes since the last whole one may have left there. Null stands for no file. */
  pending: v.record(v.string(), v.optional(v.array(v.nullable(v.string())))),
  /** This browser's folder in `.whence`, and the hashes that its state may have as long as nobody else writes there. */
  copy: v.string(),
  stateHashes: StringsSchema,
  /** Of what that state holds. "as-opened" until it has been worked out, for one that was just read. */
  digest: v.optional(v.string()),
  writtenAt: v.optional(v.string()),
  behind: v.optional(
    v.object({ why: v.picklist(["permission", "away", "failed", "newer-format", "unreadable"]), message: v.string() }),
  ),
});

/** How far the writing has got. */
export type Progress = v.InferOutput<typeof ProgressSchema>;
