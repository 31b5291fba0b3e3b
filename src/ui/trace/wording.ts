import type { FileRows } from "../../features/trace/show-trace.ts";
import type { ShownTrace } from "../../features/trace/show.ts";
import type { Column, Value } from "../../model/table.ts";
import { counted, listed } from "../../model/wording.ts";
import { shownText } from "../grid/columns.ts";
import { valueWords } from "../grid/filter-words.ts";
import { groupDigits, numberStyle } from "../grid/numbers.ts";

const MOST_FILES_NAMED = 4;

/** As the grid sets it. */
export function figureWords(value: Value, column: Column): string {
  if (!value) return valueWords(value);
  return numberStyle(column, [value]).isGrouped ? groupDigits(value) : shownText(value);
}

function filesWords(files: readonly FileRows[]): string {
  if (files.length > MOST_FILES_NAMED) {
    const rowCount = files.reduce((sum, { rows }) => sum + rows.info.rowCount, 0);
    return `${counted(rowCount, "row")} of ${counted(files.length, "file")}`;
  }
  return listed(
    files.map(({ file, rows }) => {
      const isAmbiguous = file.sheet !== null && files.filter((each) => each.file.name === file.name).length > 1;
      return `${counted(rows.info.rowCount, "row")} of ${file.name}${isAmbiguous ? ` (${file.sheet})` : ""}`;
    }),
  );
}

export function sentenceOf({ trace, figure, files }: ShownTrace): string {
  const value = figureWords(trace.value, figure.column);
  if (files.length === 0) return `No row of any file is behind ${value}.`;
  if (!trace.exact) return `The rows behind ${value} are among ${filesWords(files)}.`;
  return `${value} ${trace.cells.length === 0 ? "is read from" : "is made of"} ${filesWords(files)}.`;
}

export function doubtsOf({ trace }: ShownTrace): string[] {
  return [...new Set(trace.cells.flatMap(({ doubts }) => doubts))];
}

export function receivedWords({ received }: ShownTrace): string {
  return `The rows of ${listed(received)} came in a bundle, and have not been checked against the files here.`;
}
