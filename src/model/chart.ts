import * as v from "valibot";
import { NumberFormatSchema } from "./number-format.ts";

export const CHART_TYPES = ["bar", "stacked-bar", "line", "area", "scatter"] as const;

/** Columns are named. Each row is one mark for each `y`: a chart adds nothing up, so that every mark can be traced. */
export const ChartSpecSchema = v.object({
  type: v.picklist(CHART_TYPES),
  x: v.string(),
  y: v.pipe(v.array(v.string()), v.minLength(1)),
  /** The column whose values tell the colours apart. */
  series: v.optional(v.string()),
  title: v.optional(v.string()),
  format: v.optional(NumberFormatSchema),
});
export type ChartSpec = v.InferOutput<typeof ChartSpecSchema>;
