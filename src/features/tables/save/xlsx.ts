import { assertFitsSheet, sheetNames, type Cell, type Row, type Sheet } from "../../../files/xlsx-writer/sheet.ts";
import { cellMaker } from "../../../files/xlsx-writer/values.ts";
import { LONGEST_TEXT, writeWorkbook } from "../../../files/xlsx-writer/write.ts";
import type { Gzip } from "../../../files/zip/gzip.ts";
import type { Look } from "../../../model/annotations.ts";
import { Refusal } from "../../../model/refusal.ts";
import { valueCount, type Column } from "../../../model/table.ts";
import { valuesOf } from "../../../model/text-column.ts";
import { oncePerDate, rowCountOf, type Outgoing, type WrittenFile } from "./outgoing.ts";

const TEXT = { format: "@" };
const HEADING = { ...TEXT, bold: true };
/** Few enough to be let go before the garbage collector has to move them. */
const CELLS_AT_ONCE = 4000;
/** Past this many values, compressing each one's address would take most of the time of saving. */
const MOST_ADDRESSED = 1_000_000;
const WORTH_A_WORKER = 100_000;

export interface SheetToWrite extends Outgoing {
  /** The formula, without its "=", that gives the number in a row of the sheet and a column of the table. */
  formulaAt?(row: number, column: number): string | undefined;
}

/** A column that is too narrow for its number shows ####. */
function widthOf({ name, type }: Column, { label = name, format }: Look = {}): number {
  const usual = type.startsWith("TIMESTAMP") ? 26 : type === "VARCHAR" ? 21 : 16;
  // A pattern's longest words are "Wednesday" and "September".
  const formatted =
    format?.style === "date"
      ? format.pattern.replace(/mmmm|dddd/g, "September").length + 4
      : 22 + (format?.decimals ?? 0);
  return Math.min(50, Math.max(label.length + 3, usual, format ? formatted : 0));
}

async function* rowsOf(table: SheetToWrite, remarks: Set<string>): AsyncGenerator<Row[]> {
  const { name, columns, looks = [], batches, formulaAt } = table;
  const makers = columns.map(({ type }, i) => oncePerDate(type, cellMaker(type, looks[i]?.format)));
  yield [{ cells: columns.map((column, i) => ({ text: looks[i]?.label ?? column.name, style: HEADING })) }];

  let row = 1;
  function cellOf(value: string | null, column: number): Cell | undefined {
    if (value === null) return undefined;
    if (value.length > LONGEST_TEXT) {
      throw new Refusal(
        "cannot-export",
        `${columns[column].name} holds text longer than the 32,767 characters of a spreadsheet's cell. Save as csv or Parquet.`,
      );
    }
    const cell = makers[column](value);
    if (cell) return formulaAt ? { ...cell, formula: formulaAt(row, column) } : cell;
    remarks.add(`In ${name}, values of ${columns[column].name} that a spreadsheet would change are saved as text.`);
    return { text: value, style: TEXT };
  }
  const step = Math.ceil(CELLS_AT_ONCE / columns.length);
  for await (const batch of batches) {
    const values = batch.map(valuesOf);
    for (let start = 0; start < rowCountOf(batch); start += step) {
      yield values[0].slice(start, start + step).map((_, i) => {
        row++;
        return { cells: values.map((texts, column) => cellOf(texts[start + i], column)) };
      });
    }
  }
}

/** One sheet for each table, with real numbers and dates. */
export async function writeXlsx(tables: readonly SheetToWrite[], gzipApart?: Gzip): Promise<WrittenFile> {
  for (const table of tables)
    assertFitsSheet(
      { ...table, columnCount: table.columns.length },
      1,
      "Save it as csv or Parquet, or filter it first.",
    );
  const remarks = new Set<string>();
  const names = sheetNames(tables.map(({ name }) => name));
  const sheets = tables.map((table, i): Sheet => {
    const widths = table.columns.map((column, at) => widthOf(column, table.looks?.[at]));
    return {
      name: names[i],
      widths,
      rows: rowsOf(table, remarks),
      headerRow: 1,
      omitsAddresses: valueCount(table) > MOST_ADDRESSED,
      gzip: valueCount(table) > WORTH_A_WORKER ? gzipApart : undefined,
    };
  });
  return { blob: await writeWorkbook(sheets), remarks: [...remarks] };
}
