import * as v from "valibot";
import { DigestsSchema } from "../../../model/format/pinned-tables.ts";
import { IdSchema, Sha256Schema } from "../../../model/table.ts";

/** The files in one browser's folder in `.whence`. */
export const STATE = "state.json";
export const PART = /^(run-[0-9a-f]{64}\.json|file-[0-9a-f]{64}\.bin|cache-[\w-]+\.duckdb)$/;
export const nameOf = {
  run: (hash: string): string => `run-${hash}.json`,
  file: (hash: string): string => `file-${hash}.bin`,
  cache: (version: string): string => `cache-${version}.duckdb`,
};

export const StateSchema = v.looseObject({
  writtenAt: v.string(),
  identity: v.string(),
  runs: v.array(Sha256Schema),
  caches: v.array(IdSchema),
  digests: v.optional(DigestsSchema, {}),
  /** The keys of what its workspace has, and the tracked files do not. */
  held: v.array(v.string()),
});

export type State = v.InferInput<typeof StateSchema>;
