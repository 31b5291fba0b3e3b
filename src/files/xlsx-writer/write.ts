import { Refusal } from "../../model/refusal.ts";
import { columnLetters, referenceOf } from "../grid/cells.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import { packXlsx } from "./package.ts";
import { addressOf, SHEET_ROWS, type Cell, type Sheet } from "./sheet.ts";
import { fontXml, Styles } from "./styles.ts";
import { listXml, xmlText } from "./xml.ts";

export const LONGEST_TEXT = 32_767;
/** In points. */
export const TALLEST_ROW = 409;
/** In inches. */
export const MARGINS = { side: 0.6, top: 0.7, bottom: 0.8 };
const WIDEST_COLUMN = 255;
const MOST_LINKS = 65_530;
const MOST_PAGE_BREAKS = 1023;
/** A footer holds 255 characters, and each "&" counts twice. */
const LONGEST_FOOTER = 100;
const A4 = 9;

function tooMuch({ name }: Sheet, what: string): Refusal {
  return new Refusal("too-large", `The sheet ${name} would have ${what}. Put less on it, or choose another format.`);
}

function textXml(text: string): string {
  return `${/^\s|\s$|[\t\n]/.test(text) ? '<t xml:space="preserve">' : "<t>"}${xmlText(text)}</t>`;
}

function lengthOf(text: Required<Cell>["text"]): number {
  return typeof text === "string" ? text.length : text.reduce((sum, run) => sum + run.text.length, 0);
}

/** From after the cell's style on. */
function contentXml({ text, number, truth, formula, style }: Cell): string {
  if (number !== undefined) return `>${formula ? `<f>${xmlText(formula)}</f>` : ""}<v>${number}</v></c>`;
  if (truth !== undefined) return ` t="b"><v>${Number(truth)}</v></c>`;
  if (text === undefined) return "/>";
  if (typeof text === "string") return ` t="inlineStr"><is>${textXml(text)}</is></c>`;
  const runs = text.map((run) => `<r><rPr>${fontXml({ ...style, ...run }, "rFont")}</rPr>${textXml(run.text)}</r>`);
  return ` t="inlineStr"><is>${runs.join("")}</is></c>`;
}

function viewXml({ headerRow = 0, frozenColumns = 0, hidesGrid }: Sheet): string {
  const splits = `${frozenColumns ? ` xSplit="${frozenColumns}"` : ""}${headerRow ? ` ySplit="${headerRow}"` : ""}`;
  const corner = referenceOf({ row: headerRow + 1, column: frozenColumns + 1 });
  const active = (headerRow ? "bottom" : "top") + (frozenColumns ? "Right" : "Left");
  const pane = splits && `<pane${splits} topLeftCell="${corner}" activePane="${active}" state="frozen"/>`;
  return `<sheetViews><sheetView${hidesGrid ? ' showGridLines="0"' : ""} workbookViewId="0">${pane}</sheetView></sheetViews>`;
}

function printXml({ footer, landscape }: Required<Sheet>["print"], pageEnds: readonly number[]): string {
  const { side, top, bottom } = MARGINS;
  // The font comes after the size, so that a digit which starts the text is not read as part of that.
  const small = '&8&"Arial,Regular"';
  const words = [...footer].slice(0, LONGEST_FOOTER).join("").replaceAll("&", "&&");
  const breaks = pageEnds
    .slice(0, MOST_PAGE_BREAKS)
    .map((row) => `<brk id="${row}" max="${MAX_COLUMNS - 1}" man="1"/>`);
  return (
    `<pageMargins left="${side}" right="${side}" top="${top}" bottom="${bottom}" header="0.3" footer="0.4"/>` +
    `<pageSetup paperSize="${A4}" fitToHeight="0" orientation="${landscape ? "landscape" : "portrait"}"/>` +
    `<headerFooter scaleWithDoc="0"><oddFooter>${xmlText(`&L${small}${words}&R${small}Page &P of &N`)}</oddFooter></headerFooter>` +
    listXml("rowBreaks", breaks).replace(">", ` manualBreakCount="${breaks.length}">`)
  );
}

/** The elements are in the order of the schema's CT_Worksheet, which Excel insists on. */
async function* sheetXml(sheet: Sheet, styles: Styles): AsyncGenerator<string> {
  const { widths, print, omitsAddresses } = sheet;
  if (widths.length > MAX_COLUMNS) throw tooMuch(sheet, "more than the 16,384 columns that a sheet holds");
  const columns = widths.map(
    (width, i) => `<col min="${i + 1}" max="${i + 1}" width="${Math.min(width, WIDEST_COLUMN)}" customWidth="1"/>`,
  );
  if (print) yield '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>';
  yield `${viewXml(sheet)}${columns.length > 0 ? `<cols>${columns.join("")}</cols>` : ""}<sheetData>`;

  const letters: string[] = [];
  // By style. The first is the default.
  const attributes = [""];
  const [merges, links, pageEnds]: [string[], string[], number[]] = [[], [], []];
  let row = 0;
  const at = (column: number): string => (letters[column] ??= columnLetters(column)) + row;
  function cellXml(cell: Cell, column: number): string {
    const { text, style, link, span = 1 } = cell;
    if (text && lengthOf(text) > LONGEST_TEXT)
      throw tooMuch(sheet, `a text in ${at(column)} that is longer than the 32,767 characters of a cell`);
    const id = style ? styles.idOf(style) : 0;
    const styled = (attributes[id] ??= ` s="${id}"`);
    let xml = (omitsAddresses ? "<c" : `<c r="${at(column)}"`) + styled + contentXml(cell);
    if (link) links.push(`<hyperlink ref="${at(column)}" location="${xmlText(addressOf(link))}"/>`);
    if (span > 1) merges.push(`<mergeCell ref="${at(column)}:${at(column + span - 1)}"/>`);
    // Each cell under a merged one draws its own stretch of the rules.
    for (let covered = 1; covered < span; covered++) xml += `<c r="${at(column + covered)}"${styled}/>`;
    return xml;
  }
  for await (const rows of sheet.rows) {
    let xml = "";
    for (const { cells, height, startsPage } of rows) {
      if (startsPage) pageEnds.push(row);
      xml += `<row r="${++row}"${height ? ` ht="${Math.min(height, TALLEST_ROW)}" customHeight="1"` : ""}>`;
      let column = 1;
      for (const cell of cells) {
        if (cell) xml += cellXml(cell, column);
        else if (omitsAddresses) xml += "<c/>";
        column += cell?.span ?? 1;
      }
      xml += "</row>";
    }
    if (row > SHEET_ROWS) throw tooMuch(sheet, "more than the 1,048,576 rows that a sheet holds");
    if (links.length > MOST_LINKS) throw tooMuch(sheet, "more than the 65,530 links that a sheet holds");
    yield xml;
  }
  yield `</sheetData>${listXml("mergeCells", merges)}`;
  if (links.length > 0) yield `<hyperlinks>${links.join("")}</hyperlinks>`;
  if (print) yield printXml(print, pageEnds);
  // A code such as 0042 is text on purpose, and Excel would put a green corner on each.
  if (sheet.hidesGrid)
    yield '<ignoredErrors><ignoredError sqref="A1:XFD1048576" numberStoredAsText="1"/></ignoredErrors>';
}

/** Refuses what a sheet or a cell cannot hold. */
export function writeWorkbook(sheets: readonly Sheet[]): Promise<Blob> {
  const styles = new Styles();
  const toPack = sheets.map((sheet) => {
    const { name, pictures, print, headerRow, widths, gzip } = sheet;
    // Only hiding a sheet keeps it out of a print of the workbook, and that breaks links. So its area is an empty cell.
    const printArea = print?.isLeftOut ? `$${columnLetters(Math.min(widths.length + 1, MAX_COLUMNS))}$1` : undefined;
    return { name, pictures, content: sheetXml(sheet, styles), repeatedRow: print && headerRow, printArea, gzip };
  });
  return packXlsx(toPack, styles);
}
