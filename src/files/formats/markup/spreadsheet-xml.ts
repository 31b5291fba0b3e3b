import type { Workbook } from "../../grid/sheet.ts";
import { CellType } from "../../workbook/cell-values.ts";
import { formatCode, parseFormat } from "../../workbook/number-formats.ts";
import { isTrue } from "../../workbook/package.ts";
import { SheetBuilder, workbookOf, type Tab, type WrittenCell } from "../../workbook/sheet-builder.ts";
import { fromR1C1 } from "../../workbook/sum-formulas.ts";
import { countAt, nameId, visitDocument, type XmlScanner } from "../../workbook/xml-scanner.ts";

const [STYLE, NUMBER_FORMAT, WORKSHEET, VISIBLE] = ["Style", "NumberFormat", "Worksheet", "Visible"].map(nameId);
const [ROW, COLUMN, CELL, DATA, COMMENT] = ["Row", "Column", "Cell", "Data", "Comment"].map(nameId);
const TYPES = new Map<string | undefined, CellType>([
  ["Number", CellType.Number],
  ["DateTime", CellType.IsoDate],
  ["Boolean", CellType.Boolean],
  ["Error", CellType.Error],
]);

/** Excel 2003's XML workbook, which many systems export under the name .xls. */
export function openSpreadsheetXml(bytes: Uint8Array, fileName: string): Workbook {
  const tabs: Tab[] = [];
  const formats = new Map<string | undefined, string>();
  const elapsedFormats = new Set<string | undefined>();
  let builder = new SheetBuilder(fileName);
  let tab = { name: "", hidden: false };
  let cell: WrittenCell = { type: CellType.Text, text: undefined };
  let style: string | undefined;
  let [row, nextRow, column, nextColumn] = [0, 1, 0, 1];
  let [inData, inComment] = [false, false];

  function startCell(xml: XmlScanner): void {
    const across = countAt(xml, "MergeAcross", 0);
    column = countAt(xml, "Index", nextColumn);
    nextColumn = column + across + 1;
    builder.merge(row, column, countAt(xml, "MergeDown", 0) + 1, across + 1);
    const written = xml.attribute("Formula");
    const [hasFormula, formula] = [written !== undefined, written && fromR1C1(written, row, column)];
    cell = {
      type: CellType.Text,
      text: undefined,
      hasFormula,
      formula,
      format: formats.get(xml.attribute("StyleID") ?? ""),
    };
  }

  visitDocument(bytes, (tag, xml) => {
    if (Math.abs(tag) === COMMENT) inComment = tag > 0;
    else if (inComment) return;
    else if (inData) {
      cell.text += xml.plainText();
      inData = tag !== -DATA;
    } else if (tag === DATA) {
      inData = true;
      cell.text = "";
      cell.type = TYPES.get(xml.attribute("Type")) ?? CellType.Text;
      // A time of day is written on 31 December 1899, whatever its format.
      if (cell.type === CellType.IsoDate && !elapsedFormats.has(cell.format)) cell.format = "hh:mm:ss";
    } else if (tag === CELL) startCell(xml);
    else if (tag === -CELL && (cell.text || cell.hasFormula)) builder.add(row, column, cell);
    else if (tag === COLUMN) {
      const [first, count] = [countAt(xml, "Index", nextColumn), countAt(xml, "Span", 0) + 1];
      nextColumn = first + count;
      if (isTrue(xml.attribute("Hidden"))) builder.hideColumns(first, count);
    } else if (tag === ROW) {
      row = countAt(xml, "Index", nextRow);
      [nextRow, nextColumn] = [row + countAt(xml, "Span", 0) + 1, 1];
      if (isTrue(xml.attribute("Hidden"))) builder.hiddenRows.push(row);
    } else if (tag === STYLE) style = xml.attribute("ID");
    else if (tag === NUMBER_FORMAT) {
      const code = xml.attribute("Format") ?? "General";
      formats.set(style, formatCode(code));
      if (parseFormat(formats.get(style) ?? "").positive?.elapsed) elapsedFormats.add(code);
    } else if (tag === -VISIBLE) tab.hidden = xml.plainText().includes("Hidden");
    else if (tag === WORKSHEET) {
      tab = { name: xml.attribute("Name") ?? `Sheet${tabs.length + 1}`, hidden: false };
      [builder, nextRow, nextColumn] = [new SheetBuilder(fileName), 1, 1];
    } else if (tag === -WORKSHEET) tabs.push(builder.finishTab(tab.name, tab.hidden));
  });
  return workbookOf(tabs, fileName);
}
