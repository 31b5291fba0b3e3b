import { counted } from "../../model/wording.ts";
import type { Grid } from "../grid/grid.ts";
import { fieldsOf, rewritten } from "../grid/rewrite.ts";
import type { Ask } from "./asking.ts";
import { linesFrom, regionOf, valueColumns } from "./region.ts";

const LINE_BREAK = /\r\n|\r|\n/;

/** A record's lines as they would read if the quotes around its line breaks were text, as in 5" pipe. */
function linesWithin(grid: Grid, row: number, delimiter: string): string[][] {
  const lines: string[][] = [[]];
  for (const field of fieldsOf(grid, row)) {
    const parts = LINE_BREAK.test(field)
      ? `"${field}"`.split(LINE_BREAK).map((part) => part.split(delimiter))
      : [[field]];
    lines[lines.length - 1].push(...parts[0]);
    lines.push(...parts.slice(1));
  }
  return lines;
}

function holdsDelimiters({ bytes, offsets, rowStarts }: Grid, row: number, delimiter: string): boolean {
  const byte = delimiter.charCodeAt(0);
  let missing = rowStarts[row + 1] - rowStarts[row] - 1;
  for (let at = offsets[rowStarts[row]]; at < offsets[rowStarts[row + 1]]; at++) if (bytes[at] === byte) missing--;
  return missing <= 0;
}

/** Two stray quotes can pair up by chance, and make one value of all the rows between them. */
export function withSwallowedRows(grid: Grid, ask: Ask): Grid {
  if (!grid.scanned) return grid;
  const { delimiter, multilineRows } = grid.scanned;
  const suspects = multilineRows.filter((row) => holdsDelimiters(grid, row, delimiter));
  if (suspects.length === 0) return grid;

  const sample = linesFrom(regionOf(grid, undefined), 0, 200);
  const values = [...valueColumns(sample.slice(1))];
  const changes = new Map<number, string[][]>();
  for (const row of suspects) {
    const lines = linesWithin(grid, row, delimiter);
    const width = lines[0].length;
    const isUsual = sample.some(
      (line) => line.row !== row && grid.rowStarts[line.row + 1] - grid.rowStarts[line.row] === width,
    );
    const isRow = (fields: string[]): boolean =>
      fields.length === width && values.every((column) => /^"?$|\d/.test(fields[column - 1] ?? ""));
    const hasFigures = lines.every((fields) => fields.some((field) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(field)));
    if (width > 1 && isUsual && lines.every(isRow) && (hasFigures || lines.length > 2)) changes.set(row, lines);
  }
  if (changes.size === 0) return grid;

  const [[first, lines]] = changes;
  const row = grid.rowNumbers[first];
  const answer = ask({
    id: "quotes:swallow rows",
    holds: "file",
    formerly: "value",
    row,
    message: `A quote opens in row ${row} and closes only in row ${row + lines.length - 1}. Are these ${counted(lines.length, "line")} rows of their own?`,
    choices: [
      { value: "rows", label: "Read each line as a row" },
      { value: "value", label: "Read them as one value" },
    ],
  });
  return answer === "rows" ? rewritten(grid, changes) : grid;
}
