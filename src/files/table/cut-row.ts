import type { Grid } from "../grid/grid.ts";
import { fieldsOf } from "../grid/rewrite.ts";
import type { Ask } from "./asking.ts";
import type { TableLayout } from "./body.ts";
import { lineAt } from "./region.ts";

const ROWS_COMPARED = 200;
/** Fewer rows show no habit of writing a column. */
const FEWEST_FOR_A_HABIT = 5;

/** What follows a number's whole part, as "9" for each digit: ".99" for 12.50, and "-99-99" for a date. */
const endingOf = (field: string): string =>
  field
    .trim()
    .replace(/\d/g, "9")
    .replace(/^.*?9([9, ']*9(?=\.)|[9. ']*9(?=,)|9*)/, "");

function endsEarly(last: string[], above: string[][]): boolean {
  if (above.every(({ length }) => length > last.length)) return true;
  const field = last[last.length - 1];
  if (/^"[^"]*$/.test(field)) return true;
  const fields = above.map((row) => row[last.length - 1] ?? "");
  if (above.length < FEWEST_FOR_A_HABIT || !fields.every((each) => /^\P{L}*\d$/u.test(each))) return false;
  const [usual, ...others] = new Set(fields.map(endingOf));
  const own = /^\D?$/.test(field) ? "" : endingOf(field);
  return others.length === 0 && own.length < usual.length && usual.startsWith(own);
}

export function endsInShortRow({ scanned, rowStarts }: Grid): boolean {
  const [above, last, end] = rowStarts.subarray(-3);
  return scanned?.endsInLine === true && end - last < last - above;
}

/**
 * Asks about a text file that stops with no line break, in a row that is shorter than those above it.
 * `rows` are the data as it would otherwise be read.
 */
export function cutRow(
  { region, decided }: TableLayout,
  rows: Uint32Array,
  ask: Ask,
): { row: number; keep: boolean } | undefined {
  const { grid } = region;
  const last = grid.rowNumbers.length - 1;
  if (!grid.scanned?.endsInLine || region.end <= last || decided?.(last)) return undefined;
  const isData = rows.at(-1) === last;
  const above = Array.from(rows.subarray(-ROWS_COMPARED, isData ? -1 : undefined), (row) => fieldsOf(grid, row));
  const fields = fieldsOf(grid, last);
  if (above.length === 0 || !endsEarly(fields, above)) return undefined;
  // The stump of a date or an id passes for a note.
  const isStump = fields.length === 1 && /^"?\d\S*$/.test(fields[0]) && !lineAt(region, last).afterBlank;
  if (!isData && !isStump) return undefined;

  const row = grid.rowNumbers[last];
  const leave = { value: "leave", label: "Leave the row out" };
  const answer = ask({
    id: "cut:last row",
    holds: "file",
    formerly: isData ? "keep" : "leave",
    row,
    message: `The file seems to be cut short: it ends in the middle of row ${row}, so later rows may be missing too. Export it again, or choose how to read it.`,
    choices: isData ? [leave, { value: "keep", label: "Keep the row" }] : [leave],
  });
  return { row: last, keep: answer === "keep" };
}
