import type { Notice } from "./recipe.ts";

/** What Whence is sure of, and most exports have month after month. */
const ROUTINE = new Set([
  "encoding-named",
  "day-serials",
  "debit-credit",
  "kept-as-text",
  "missing-values",
  "nested-values",
  "short-years",
  "spelling-changed",
  "spelling-inferred",
  "utc-times",
  "title-left-out",
  "total-left-out",
  "note-left-out",
  "repeated-header-left-out",
  "outside-range-left-out",
  "unnamed-columns",
  "header-of-periods",
  "chosen-left-out",
  "range-extended",
  "repeated-left-out",
  "type-widened",
  "column-mapped",
  "sheet-followed",
  "sheet-stacked",
]);

/** A routine notice is part of the account of a file. It puts no mark on its source, and no count on a report. */
export function isRoutine({ code }: Notice): boolean {
  return ROUTINE.has(code);
}
