import * as v from "valibot";
import { ChartSpecSchema } from "./chart.ts";
import { ChecksSchema } from "./check.ts";

/** What a person says about a source or cell. None of it changes the rows, so a new file or other SQL keeps it. */
export const AnnotationsSchema = v.object({
  checks: v.optional(ChecksSchema),
  /** The columns of "one row per …". None at all means a single row. */
  grain: v.optional(v.array(v.string())),
  limitations: v.optional(v.array(v.string())),
  chart: v.optional(ChartSpecSchema),
});
export type Annotations = v.InferOutput<typeof AnnotationsSchema>;

export const ANNOTATIONS = ["checks", "grain", "limitations", "chart"] as const satisfies (keyof Annotations)[];

/** With every one of `keys` present, so that spreading it also takes away what `from` lacks. */
export function annotationsOf(from: Annotations, keys: readonly (keyof Annotations)[] = ANNOTATIONS): Annotations {
  return Object.fromEntries(keys.map((key) => [key, from[key]]));
}

export function annotated<Holder extends Annotations>(holder: Holder, changes: Annotations): Holder {
  const changed = { ...holder, ...changes };
  for (const key of ANNOTATIONS) if (changed[key] === undefined) Reflect.deleteProperty(changed, key);
  return changed;
}
