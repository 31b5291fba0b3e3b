import { parseRange } from "../grid/cells.ts";
import type { ExcelTable, Sheet, Workbook } from "../grid/sheet.ts";
import { StringPool } from "../grid/string-pool.ts";
import { Damage, notXlsx } from "../grid/unreadable.ts";
import { CellValues } from "./cell-values.ts";
import { readPivotFilters } from "./filters.ts";
import type { Inflate } from "./inflate.ts";
import { builtInFormat, parseFormat, type CellFormat } from "./number-formats.ts";
import { isTrue, Package, type Relationship } from "./package.ts";
import { readSharedStrings } from "./shared-strings.ts";
import { workbookOf, type Tab } from "./sheet-builder.ts";
import { columnsHiddenBy, WorksheetReader } from "./worksheet.ts";
import { nameId, type XmlScanner } from "./xml-scanner.ts";
import type { ZipEntry } from "./zip.ts";

interface WorkbookParts {
  path: string;
  /** `place` counts chart sheets too. */
  tabs: { name: string; hidden: boolean; path: string; place: number }[];
  stringsPath?: string;
  stylesPath?: string;
  date1904: boolean;
  awaitsCalculation: boolean;
  /** That, or its last calculation did not come to an end. */
  isStale: boolean;
}

/** The page draws a frame for each, on a core that inflating needs. */
const PROGRESS_STEPS = 20;
const SHORTEST_CELL = '<c r="A1"><v>1</v></c>'.length;
const [WORKBOOK, SETTINGS, CALCULATION, SHEET, TABLE] = ["workbook", "workbookPr", "calcPr", "sheet", "table"].map(
  nameId,
);
const SHEET_DATA = nameId("sheetData");

export async function readContents(parts: Package, fileName: string): Promise<WorkbookParts> {
  const find = (links: Relationship[], type: string, usualPath: string): string | undefined =>
    [links.find((link) => link.type === type)?.path, usualPath].find((path) => path && parts.has(path));
  const path = find(await parts.relationshipsOf(""), "officeDocument", "xl/workbook.xml");
  if (!path || /\.bin$/i.test(path)) throw notXlsx(fileName);
  const links = await parts.relationshipsOf(path);
  const contents: WorkbookParts = {
    path,
    tabs: [],
    stringsPath: find(links, "sharedStrings", "xl/sharedStrings.xml"),
    stylesPath: find(links, "styles", "xl/styles.xml"),
    date1904: false,
    awaitsCalculation: false,
    isStale: false,
  };
  let isWorkbook = false;
  let place = -1;
  await parts.visit(path, (tag, xml) => {
    if (tag === WORKBOOK) isWorkbook = true;
    // An extension may repeat the settings tag, without the calendar.
    else if (tag === SETTINGS) contents.date1904 ||= isTrue(xml.attribute("date1904"));
    else if (tag === CALCULATION) {
      contents.awaitsCalculation ||= isTrue(xml.attribute("fullCalcOnLoad"));
      contents.isStale ||= contents.awaitsCalculation || !isTrue(xml.attribute("calcCompleted") ?? "1");
    } else if (tag === SHEET) {
      const [id, name = "", state = "visible"] = ["id", "name", "state"].map((key) => xml.attribute(key));
      place++;
      // The macro modules of old workbooks are listed as sheets with no part.
      if (!id) return;
      const link = links.find((candidate) => candidate.id === id);
      if (!link) throw new Damage(`the part that holds sheet ${name} is missing`);
      if (link.type === "worksheet") contents.tabs.push({ name, hidden: state !== "visible", path: link.path, place });
    }
  });
  if (!isWorkbook) throw notXlsx(fileName);
  return contents;
}

/** `onTag` sees the tags inside each table, with that table's place. */
export async function readTables(
  parts: Package,
  sheetPath: string,
  onTag: (tag: number, xml: XmlScanner, table: number) => void,
): Promise<ExcelTable[]> {
  const tables: ExcelTable[] = [];
  for (const { type, path } of await parts.relationshipsOf(sheetPath)) {
    if (type !== "table" || !parts.has(path)) continue;
    await parts.visit(path, (tag, xml) => {
      const range = tag === TABLE && parseRange(xml.attribute("ref") ?? "");
      if (!range) return onTag(tag, xml, tables.length - 1);
      tables.push({
        name: xml.attribute("displayName") ?? xml.attribute("name") ?? "",
        range,
        headerRows: Number(xml.attribute("headerRowCount") ?? 1) || 0,
        totalRows: Number(xml.attribute("totalsRowCount")) || 0,
      });
    });
  }
  return tables;
}

/** The columns' settings come before the cells, so only the start of the part is read. */
async function readHiddenColumns(parts: Package, sheetPath: string): Promise<number[]> {
  const hidden = new Set<number>();
  let isAtCells = false;
  function readTags(xml: XmlScanner): void {
    for (let tag = xml.next(); tag !== 0; tag = xml.next()) {
      isAtCells ||= tag === SHEET_DATA;
      for (const column of columnsHiddenBy(tag, xml)) hidden.add(column);
    }
  }
  await parts.scan(sheetPath, readTags, undefined, () => isAtCells);
  return [...hidden];
}

export function progressByBytes(total: number, onProgress?: (fraction: number) => void): (count: number) => void {
  let done = 0;
  let reportedStep = 0;
  return (count) => {
    done += count;
    const step = Math.floor((done / total) * PROGRESS_STEPS);
    if (step > reportedStep) onProgress?.(step / PROGRESS_STEPS);
    reportedStep = step;
  };
}

/** Opens an xlsx or xlsm file. Only the list of sheets is read until a sheet is asked for. */
export async function openXlsx(entries: ZipEntry[], fileName: string, inflate?: Inflate): Promise<Workbook> {
  const parts = new Package(entries, inflate);
  const { tabs, stringsPath, stylesPath, ...settings } = await readContents(parts, fileName);
  let sharedStrings: StringPool | undefined;
  let formats: CellFormat[] | undefined;

  async function readSheet(name: string, path: string, onProgress?: (fraction: number) => void): Promise<Sheet> {
    const stringsSize = stringsPath && !sharedStrings ? parts.sizeOf(stringsPath) : 0;
    const onBytes = progressByBytes(stringsSize + parts.sizeOf(path), onProgress);
    parts.prepare(path);
    formats ??= stylesPath ? cellFormats(await readStyles(parts, stylesPath)) : [];
    sharedStrings ??= stringsPath ? await readSharedStrings(parts, stringsPath, onBytes) : new StringPool();
    const values = new CellValues(
      { ...settings, sharedStrings, formats },
      Math.ceil(parts.sizeOf(path) / SHORTEST_CELL),
    );
    const reader = new WorksheetReader(name, values);
    await parts.scan(path, (xml) => reader.readTags(xml), onBytes);
    const tables = await readTables(parts, path, (tag, xml) => reader.filters.read(tag, xml));
    const pivotFilters = await readPivotFilters(parts, path);
    const { isStale, ...layout } = reader.finish();
    const cells = values.finish(layout.merges, isStale || settings.isStale);
    return { name, ...layout, ...cells, tables, filteredColumns: [...reader.filters.columns], pivotFilters };
  }

  const sheets = tabs.map(({ name, hidden, path }): Tab => ({
    name,
    hidden,
    read: (onProgress) => readSheet(name, path, onProgress),
    hiddenColumns: () => readHiddenColumns(parts, path),
  }));
  return workbookOf(sheets, fileName);
}

const [NUMBER_FORMATS, NUMBER_FORMAT, CELL_STYLES, STYLE] = ["numFmts", "numFmt", "cellXfs", "xf"].map(nameId);

function cellFormats(styles: (string | number)[]): CellFormat[] {
  const parsed = new Map(
    [...new Set(styles)].map((code) => [code, typeof code === "number" ? builtInFormat(code) : parseFormat(code)]),
  );
  return styles.flatMap((code) => parsed.get(code) ?? []);
}

/** By the index of each cell style: its number format's code, or the id of a built-in one. */
export async function readStyles(parts: Package, path: string): Promise<(string | number)[]> {
  const custom = new Map<number, string>();
  const formatIds: number[] = [];
  // Conditional formats and named styles use the same tags in other sections.
  let section = 0;
  await parts.visit(path, (tag, xml) => {
    if (tag === NUMBER_FORMATS || tag === CELL_STYLES) section = tag;
    else if (tag === -section) section = 0;
    else if (section === CELL_STYLES && tag === STYLE) formatIds.push(Number(xml.attribute("numFmtId") ?? 0));
    else if (section === NUMBER_FORMATS && tag === NUMBER_FORMAT) {
      custom.set(Number(xml.attribute("numFmtId")), xml.attribute("formatCode") ?? "");
    }
  });
  return formatIds.map((id) => custom.get(id) ?? id);
}
