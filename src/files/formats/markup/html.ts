import { listSome } from "../../../model/listed.ts";
import { FIND_THE_DATA, unsupported } from "../../format.ts";
import { checkColumnCount } from "../../limits.ts";
import type { FileGrid } from "../../open-file.ts";
import { DECIMAL_MARKS, readNumberText } from "../../values/number.ts";
import { parseNumber } from "../../workbook/numbers.ts";
import { CellKind, type CellRange } from "../../workbook/sheet.ts";
import { decodeWhole, type Decoded } from "../decoded.ts";
import { GridBuilder } from "../grid-builder.ts";
import type { ReadOptions } from "../readers.ts";
import { attributeOf, tablesOf, type HtmlCell, type HtmlTable } from "./html-tables.ts";
import { pagesOf, type Page } from "./mhtml.ts";

const WIDEST_SPAN = 1000;

function knownEncoding(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** Exports often name the wrong encoding, so the name counts only where the bytes leave room for doubt. */
function decodePage({ bytes, headers }: Page, fileName: string, chosen: string | undefined): Decoded {
  const found = decodeWhole(bytes, fileName, chosen);
  if (chosen || found.encoding.startsWith("utf-")) return found;
  const named = knownEncoding(/charset=["']?([\w-]+)/i.exec(found.content.slice(0, 8192) + headers)?.[1]);
  return named && !named.startsWith("utf-") ? decodeWhole(bytes, fileName, named) : found;
}

function addCell(builder: GridBuilder, column: number, cell: HtmlCell): void {
  const text = cell.text
    .replaceAll("\u00a0", " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
  if (!text) return;
  // Excel and LibreOffice keep a number's full value beside the rounded one that shows. A date has its serial there.
  const stored = parseNumber(attributeOf(cell, "(?:x:num|sdval)") ?? "");
  const isFigure = !Number.isNaN(stored) && DECIMAL_MARKS.some((mark) => readNumberText(text, mark));
  builder.add(column, isFigure ? CellKind.Number : CellKind.Text, isFigure ? String(stored) : text);
}

function layOut(table: HtmlTable, top: number, builder: GridBuilder, merges: CellRange[], fileName: string): void {
  const takenUntil: number[] = [];
  table.forEach((cells, index) => {
    const row = top + index;
    let column = 1;
    builder.startRow(row);
    for (const cell of cells) {
      while (takenUntil[column] >= row) column++;
      checkColumnCount(fileName, column);
      const span = (name: string, most: number): number =>
        Math.min(most, Math.max(1, parseInt(attributeOf(cell, name) ?? "") || 1));
      const lastRow = row + span("rowspan", table.length - index) - 1;
      const lastColumn = column + span("colspan", WIDEST_SPAN) - 1;
      addCell(builder, column, cell);
      if (lastRow > row || lastColumn > column)
        merges.push({ firstRow: row, lastRow, firstColumn: column, lastColumn });
      while (column <= lastColumn) takenUntil[column++] = lastRow;
    }
  });
}

/** The tables stand one below another, as Excel shows them. Cells are text, and are typed as a csv file's are. */
export function readHtml(bytes: Uint8Array, fileName: string, isArchive: boolean, options: ReadOptions): FileGrid {
  const pages = isArchive ? pagesOf(bytes) : [{ bytes, headers: "" }];
  const decoded = pages.map((page) => decodePage(page, fileName, options.encoding));
  const tables = decoded.flatMap(({ content }) => tablesOf(content));
  if (tables.length === 0) throw unsupported(fileName, "a web page with no table", FIND_THE_DATA);
  const builder = new GridBuilder(fileName);
  const merges: CellRange[] = [];
  const starts: string[] = [];
  let top = 1;
  for (const table of tables) {
    layOut(table, top, builder, merges, fileName);
    if (table.length > 1) starts.push(String(top));
    top += table.length + 1;
  }
  const notices = decoded.flatMap((page) => page.notices);
  if (starts.length > 1) {
    const message = `The page has several tables, read one below another from rows ${listSome(starts)}. To load only one, set the range.`;
    notices.push({ code: "several-tables", message, row: Number(starts[1]) });
  }
  const { encoding } = decoded.find((page) => page.encoding !== "utf-8") ?? decoded[0];
  return { grid: { ...builder.finish(), merges }, text: { encoding, delimiter: "" }, notices };
}
