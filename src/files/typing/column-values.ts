import { allocateNew } from "../grid/buffer-pool.ts";
import { NO_CELL } from "../grid/grid.ts";
import { cellsOf, type Table } from "../table/table.ts";
import { TEXT } from "./column/column-type.ts";
import { convertColumn, convertText, type Converted } from "./column/convert.ts";
import type { Decision } from "./decide.ts";

/** A column's values in one file's data rows from `start` up to `end`: all NULL where the file lacks the column. */
export function columnValues(
  { column, parts, trims }: Decision,
  table: Table,
  start: number,
  end: number,
  verbatim: boolean,
  allocate = allocateNew,
): Converted {
  const part = parts.find((each) => each.table === table);
  const cells = part ? cellsOf(table, part.column, start, end, allocate) : new Int32Array(end - start).fill(NO_CELL);
  return column.type === TEXT
    ? convertText(table.grid, cells, { verbatim, trims }, allocate)
    : convertColumn(table.grid, cells, column.type, part?.way ?? ".", allocate, part?.conventions);
}
