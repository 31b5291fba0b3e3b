import { tooLarge } from "../../grid/limits.ts";
import type { Workbook } from "../../grid/sheet.ts";
import { FIND_THE_DATA, passwordProtected, unsupported } from "../../grid/unreadable.ts";
import { Package } from "../../workbook/package.ts";
import { SheetBuilder, workbookOf, type Tab, type WrittenCell } from "../../workbook/sheet-builder.ts";
import { countAt, nameId, visitDocument, type XmlScanner } from "../../workbook/xml-scanner.ts";
import type { ZipEntry } from "../../workbook/zip.ts";
import { OdsCell } from "./ods-cell.ts";
import { ElapsedStyles } from "./ods-styles.ts";

const [SPREADSHEET, STYLE, TABLE_PROPERTIES] = ["spreadsheet", "style", "table-properties"].map(nameId);
const [TABLE, ROW, CELL, COVERED] = ["table", "table-row", "table-cell", "covered-table-cell"].map(nameId);
const COLUMN = nameId("table-column");
const ENCRYPTION = nameId("encryption-data");
const MANIFEST = "META-INF/manifest.xml";
/** A few bytes can ask for a filled cell to be repeated billions of times. */
const MOST_REPEATED_CELLS = 10_000_000;

/** Follows the tags of an ods. Repeats of nothing are stepped over, so a far cell costs no more than a near one. */
class OdsReader {
  readonly elapsedStyles = new ElapsedStyles();
  readonly #fileName: string;
  readonly #tabs: Tab[] = [];
  readonly #hiddenStyles = new Set<string | undefined>();
  #style: string | undefined;
  /** The depth of the element that holds the sheets. Tables at other depths belong to drawings and links. */
  #bodyDepth: number | undefined;
  #sheet: { name: string; hidden: boolean; builder: SheetBuilder } | undefined;
  #row = { number: 1, repeats: 1, hidden: false };
  #filled: { column: number; cell: OdsCell; written: WrittenCell }[] = [];
  #column = 1;
  #cell: OdsCell | undefined;
  #repeatedCells = 0;

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  read(tag: number, xml: XmlScanner): void {
    if (this.#cell) {
      if (xml.depth >= this.#cell.depth) return this.#cell.read(tag, xml);
      const written =
        tag === -CELL ? this.#cell.written(this.elapsedStyles.has(this.#cell.style, this.#column)) : undefined;
      if (written) this.#filled.push({ column: this.#column, cell: this.#cell, written });
      this.#column += this.#cell.repeats;
      this.#cell = undefined;
    } else if (!this.#sheet) this.#readOutsideSheet(tag, xml);
    else if (tag === CELL || tag === COVERED) this.#cell = new OdsCell(xml);
    else if (tag === COLUMN) {
      const repeats = countAt(xml, "number-columns-repeated", 1);
      if ((xml.attribute("visibility") ?? "visible") !== "visible")
        this.#sheet.builder.hideColumns(this.#column, repeats);
      this.elapsedStyles.readColumns(xml, this.#column, repeats);
      this.#column += repeats;
    } else if (tag === ROW) {
      this.#row.repeats = countAt(xml, "number-rows-repeated", 1);
      this.#row.hidden = (xml.attribute("visibility") ?? "visible") !== "visible";
      this.#column = 1;
    } else if (tag === -ROW) this.#endRow(this.#sheet.builder);
    else if (tag === -TABLE && xml.depth === this.#bodyDepth) {
      const { name, hidden, builder } = this.#sheet;
      this.#tabs.push(builder.finishTab(name, hidden));
      this.#sheet = undefined;
    }
  }

  finish(): Workbook {
    if (this.#bodyDepth !== undefined) return workbookOf(this.#tabs, this.#fileName);
    throw unsupported(this.#fileName, "an OpenDocument text, drawing or presentation", FIND_THE_DATA);
  }

  #readOutsideSheet(tag: number, xml: XmlScanner): void {
    this.elapsedStyles.read(tag, xml);
    if (tag === STYLE) this.#style = xml.attribute("name");
    else if (tag === TABLE_PROPERTIES && xml.attribute("display") === "false") this.#hiddenStyles.add(this.#style);
    else if (tag === SPREADSHEET) this.#bodyDepth = xml.depth;
    else if (tag === TABLE && xml.depth - 1 === this.#bodyDepth) {
      const name = xml.attribute("name") ?? `Sheet${this.#tabs.length + 1}`;
      const hidden = this.#hiddenStyles.has(xml.attribute("style-name"));
      this.#sheet = { name, hidden, builder: new SheetBuilder(this.#fileName) };
      this.#row.number = this.#column = 1;
    }
  }

  #endRow(builder: SheetBuilder): void {
    const { number, repeats, hidden } = this.#row;
    const filled = this.#filled.splice(0).filter(({ cell }) => cell.repeats > 0);
    this.#row.number += repeats;
    if (filled.length === 0) return;
    this.#repeatedCells += filled.reduce((sum, { cell }) => sum + Math.max(0, cell.repeats * repeats - 1), 0);
    if (this.#repeatedCells > MOST_REPEATED_CELLS)
      throw tooLarge(this.#fileName, "it repeats filled cells more often than the limit of 10,000,000");
    for (let row = number; row < number + repeats; row++) {
      if (hidden) builder.hiddenRows.push(row);
      for (const { column, cell, written } of filled) {
        for (let step = 0; step < cell.repeats; step++) builder.add(row, column + step, written);
        builder.merge(row, column, cell.rowSpan, cell.columnSpan);
      }
    }
  }
}

export async function openOds(entries: ZipEntry[], fileName: string): Promise<Workbook> {
  const parts = new Package(entries);
  if (parts.has(MANIFEST)) {
    await parts.visit(MANIFEST, (tag) => {
      if (tag === ENCRYPTION) throw passwordProtected(fileName);
    });
  }
  const reader = new OdsReader(fileName);
  if (parts.has("styles.xml")) await parts.visit("styles.xml", (tag, xml) => reader.elapsedStyles.read(tag, xml));
  await parts.visit("content.xml", (tag, xml) => reader.read(tag, xml));
  return reader.finish();
}

export function openFlatOds(bytes: Uint8Array, fileName: string): Workbook {
  const reader = new OdsReader(fileName);
  visitDocument(bytes, (tag, xml) => reader.read(tag, xml));
  return reader.finish();
}
