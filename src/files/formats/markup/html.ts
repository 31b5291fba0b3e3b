import type { FileGrid, ReadOptions } from "../../grid/file-grid.ts";
import { GridBuilder } from "../../grid/grid-builder.ts";
import { checkColumnCount } from "../../grid/limits.ts";
import { MeaningList } from "../../grid/meaning.ts";
import type { CellRange } from "../../grid/sheet.ts";
import { FIND_THE_DATA, unsupported } from "../../grid/unreadable.ts";
import { contentOf, decodeMarkup } from "../../text/encoding.ts";
import { CellFormats, readHtmlCell } from "./html-cells.ts";
import { parsePage, type HtmlCell, type HtmlTable } from "./html-tables.ts";
import { pagesOf, type WebPage } from "./mhtml.ts";
import { ownCopyGrid } from "./own-copy.ts";

const WIDEST_SPAN = 1000;

interface Layout {
  builder: GridBuilder;
  merges: CellRange[];
  addCell(column: number, cell: HtmlCell): void;
}

function layOut({ rows }: HtmlTable, top: number, { builder, merges, addCell }: Layout, fileName: string): void {
  const takenUntil: number[] = [];
  rows.forEach((cells, index) => {
    const row = top + index;
    let column = 1;
    builder.startRow(row);
    for (const cell of cells) {
      while (takenUntil[column] >= row) column++;
      checkColumnCount(fileName, column);
      const span = (name: string, most: number): number =>
        Math.min(most, Math.max(1, parseInt(cell.attributes[name] ?? "") || 1));
      const lastRow = row + span("rowspan", rows.length - index) - 1;
      const lastColumn = column + span("colspan", WIDEST_SPAN) - 1;
      addCell(column, cell);
      if (lastRow > row || lastColumn > column)
        merges.push({ firstRow: row, lastRow, firstColumn: column, lastColumn });
      while (column <= lastColumn) takenUntil[column++] = lastRow;
    }
  });
}

/** The tables stand one below another, as Excel shows them. Cells are text, and are typed as a csv file's are. */
function readPages(pages: WebPage[], fileName: string, options: ReadOptions): FileGrid {
  const decoded = pages.map((page) => decodeMarkup(page.bytes, fileName, options.encoding, page.headers));
  const parsed = decoded.map((page) => parsePage(contentOf(page)));
  const tables = parsed.flatMap((page) => page.tables);
  if (tables.length === 0) throw unsupported(fileName, "a web page with no table", FIND_THE_DATA);
  const { encoding } = decoded.find((page) => page.encoding !== "utf-8") ?? decoded[0];
  const text = { encoding, delimiter: "" };
  const notices = decoded.find((page) => page.notices.length > 0)?.notices ?? [];
  const copied = tables.length === 1 && ownCopyGrid(tables[0], fileName);
  if (copied) return { grid: copied, text, notices };

  const builder = new GridBuilder(fileName);
  const formats = new CellFormats(parsed.map(({ styles }) => styles).join("\n"));
  const known = new MeaningList();
  const ofCells: number[] = [];
  function addCell(column: number, cell: HtmlCell): void {
    const read = readHtmlCell(cell, formats, options.recorded);
    if (!read) return;
    builder.add(column, read.kind, read.text);
    ofCells.push(known.indexOf(read.meaning));
  }
  const merges: CellRange[] = [];
  const tableStarts: number[] = [];
  let top = 1;
  for (const table of tables) {
    layOut(table, top, { builder, merges, addCell }, fileName);
    tableStarts.push(top);
    top += table.rows.length + 1;
  }
  const meanings = { list: known.list, ofCells: Uint16Array.from(ofCells) };
  return { grid: { ...builder.finish(), merges, meanings, tableStarts }, text, notices };
}

export function readHtml(bytes: Uint8Array, fileName: string, options: ReadOptions): FileGrid {
  return readPages([{ bytes, headers: "" }], fileName, options);
}

export function readWebArchive(bytes: Uint8Array, fileName: string, options: ReadOptions): FileGrid {
  return readPages(pagesOf(bytes), fileName, options);
}
