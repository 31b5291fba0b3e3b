import * as v from "valibot";

export const NumberFormatSchema = v.object({
  style: v.picklist(["plain", "number", "currency", "percent"]),
  decimals: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(20))),
  /** An ISO 4217 code, such as "EUR". */
  currency: v.optional(v.pipe(v.string(), v.regex(/^[A-Z]{3}$/))),
  /** Negatives stand in parentheses. */
  parentheses: v.optional(v.boolean()),
});
export type NumberFormat = v.InferOutput<typeof NumberFormatSchema>;
