import { xmlText, type SheetToPack } from "../../zip/xlsx-package.ts";
import { columnLetters, readCell } from "../workbook/cells.ts";
import { fromSerial } from "../workbook/dates.ts";
import { CellKind, type CellRange, type ExcelTable, type Sheet } from "../workbook/sheet.ts";

const DAY = 86_400_000;
const DAYS_BEFORE_1970 = 25_569;
const PIECE = 1 << 18;

/** Gives the attribute for a cell that has this number format. */
export type Styler = (format: string) => string;

function rangeText({ firstRow, firstColumn, lastRow, lastColumn }: CellRange): string {
  return `${columnLetters(firstColumn)}${firstRow}:${columnLetters(lastColumn)}${lastRow}`;
}

function dateCell(moment: number, styled: Styler): string {
  const style = styled(moment % DAY === 0 ? "yyyy\\-mm\\-dd" : "yyyy\\-mm\\-dd\\ hh:mm:ss");
  const serial = moment / DAY + DAYS_BEFORE_1970;
  const read = fromSerial(serial, "date", false);
  if (read.kind === CellKind.Date && read.value === moment) return `${style}><v>${serial}</v>`;
  // Around the start of Excel's calendar, a serial means another day.
  return `${style} t="d"><v>${new Date(moment).toISOString().slice(0, -1)}</v>`;
}

/** From after the cell's reference to before its end tag. */
function cellXml({ kinds, values, strings, zeroPadding }: Sheet, cell: number, styled: Styler, sum?: string): string {
  const formula = sum ? `<f>${sum}</f>` : "";
  const value = values[cell];
  switch (kinds[cell] as CellKind) {
    case CellKind.Text:
      return ` t="inlineStr"><is><t xml:space="preserve">${xmlText(strings.textOf(value))}</t></is>`;
    case CellKind.Number:
      return `${zeroPadding?.[cell] ? styled("0".repeat(zeroPadding[cell])) : ""}>${formula}<v>${value}</v>`;
    case CellKind.Boolean:
      return ` t="b"><v>${value}</v>`;
    case CellKind.Date:
      return dateCell(value, styled);
    case CellKind.Time:
      return `${styled("[h]:mm:ss")}><v>${value / DAY}</v>`;
    case CellKind.Error:
      return ` t="e"><v>${xmlText(strings.textOf(value))}</v>`;
    case CellKind.Uncalculated:
      return `>${formula || "<f>NA()</f>"}`;
    case CellKind.Empty:
      return ">";
  }
}

function* contentXml(sheet: Sheet, hiddenColumns: readonly number[], styled: Styler): Generator<string> {
  const { rowNumbers, rowStarts, columns, merges } = sheet;
  const hiddenRows = new Set(sheet.hiddenRows);
  // These formulas tell which rows are totals, and hold nothing but references to their own column.
  const sums = new Map(sheet.sums?.map(({ row, column, formula }) => [columnLetters(column) + row, formula]));
  const settings = hiddenColumns.map((column) => `<col min="${column}" max="${column}" width="16" hidden="1"/>`);
  // A date in a column of the usual width shows as ####.
  let xml = '<sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/>';
  xml += `${settings.length > 0 ? `<cols>${settings.join("")}</cols>` : ""}<sheetData>`;
  for (const [row, number] of rowNumbers.entries()) {
    xml += `<row r="${number}"${hiddenRows.has(number) ? ' hidden="1"' : ""}>`;
    for (let cell = rowStarts[row]; cell < rowStarts[row + 1]; cell++) {
      const reference = columnLetters(columns[cell]) + number;
      xml += `<c r="${reference}"${cellXml(sheet, cell, styled, sums.get(reference))}</c>`;
    }
    xml += "</row>";
    if (xml.length < PIECE) continue;
    yield xml;
    xml = "";
  }
  yield `${xml}</sheetData>`;
  const merged = merges.map((range) => `<mergeCell ref="${rangeText(range)}"/>`);
  if (merged.length > 0) yield `<mergeCells>${merged.join("")}</mergeCells>`;
}

function tableXml(sheet: Sheet, table: ExcelTable): { attributes: string; content: string } {
  const { range, headerRows, totalRows } = table;
  // Excel wants each column named as its header cell is.
  const columns = Array.from({ length: range.lastColumn - range.firstColumn + 1 }, (_, at) => {
    const header = headerRows > 0 && readCell(sheet, `${columnLetters(range.firstColumn + at)}${range.firstRow}`).value;
    return `<tableColumn id="${at + 1}" name="${xmlText(header || `Column${at + 1}`).replaceAll("\n", "_x000a_")}"/>`;
  });
  const name = xmlText(table.name);
  return {
    attributes: `name="${name}" displayName="${name}" ref="${rangeText(range)}" headerRowCount="${headerRows}" totalsRowCount="${totalRows}"`,
    content: `<tableColumns count="${columns.length}">${columns.join("")}</tableColumns>`,
  };
}

/** A sheet as it was read, with each value in its place. */
export function sheetToPack(sheet: Sheet, hiddenColumns: readonly number[], styled: Styler): SheetToPack {
  const tables = sheet.tables.map((table) => tableXml(sheet, table));
  return { name: sheet.name, content: contentXml(sheet, hiddenColumns, styled), tables };
}
