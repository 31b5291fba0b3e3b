import type { Grid } from "../grid/grid.ts";
import type { ExcelTable } from "../grid/sheet.ts";
import { isDate } from "../values/words.ts";
import { haveSameKeys, listsPairs, openingsIn, type TableStart } from "./openings.ts";
import { headerKey, linesFrom, regionOf, typicalWidth, valueColumns, type Region, type RowSample } from "./region.ts";

/** The part of a grid that holds one table, with its titles and notes. */
export interface TableBlock {
  region: Region;
  /** The stored row from which on its header is looked for. */
  from: number;
  keys: Set<string>;
  title?: string;
  excelTable?: ExcelTable;
}

export interface TableBlocks {
  tables: TableBlock[];
  /** What would not be taken for a table of its own, but is one to a source that knows its headers. */
  others: TableBlock[];
}

type Section = TableBlock & TableStart;

/** More than this are the groups of one report. */
const MOST_TABLES = 30;
const LINES_SAMPLED = 200;

const rowsOf = ({ body }: TableStart): RowSample[] => body.filter(({ entries }) => entries.length > 1);
const widthOf = (opening: TableStart): number => Math.max(opening.keys.size, typicalWidth(rowsOf(opening)));

/** An account's details or a small summary, above a table that is plainly the file's purpose. */
function isLetterhead(region: Region, opening: TableStart, below: TableStart[]): boolean {
  const rows = rowsOf(opening).length;
  const linesAbove = linesFrom({ ...region, end: opening.header[0]?.row ?? opening.start }, region.start, 3).length;
  if (rows <= 1) return below.some((table) => widthOf(table) > widthOf(opening) || rowsOf(table).length > rows);
  const table = below.find((each) => rowsOf(each).length > 1 && !listsPairs(region, each)) ?? below.at(-1);
  if (!table || widthOf(table) <= widthOf(opening)) return false;
  const isSummary = rows <= 3 && rowsOf(table).length >= 3 * rows && linesAbove > 2;
  return isSummary || opening.header.length === 0 || listsPairs(region, opening);
}

/** The tables that stand one below another. A header that only comes again, as on each page, starts none. */
function sectionsOf(region: Region, evenEmpty: boolean): { tables: Section[]; letterhead: Section[] } {
  const openings = openingsIn(region, evenEmpty);
  const first = openings.findIndex((each, at) => !isLetterhead(region, each, openings.slice(at + 1)));
  const kept = openings.slice(0, first + 1);
  for (const opening of openings.slice(first + 1)) {
    const isRepeat = [...kept.slice(0, first), kept[kept.length - 1]].some((each) => haveSameKeys(each, opening));
    const isSignature =
      !evenEmpty && !region.grid.tableStarts && opening.body.length < 3 && listsPairs(region, opening);
    if (!isRepeat && !isSignature) kept.push(opening);
  }
  const sections = kept.map((opening, at) => ({
    ...opening,
    from: opening.start,
    region: { ...region, start: at > first ? opening.start : region.start, end: kept[at + 1]?.start ?? region.end },
  }));
  return { tables: sections.slice(first), letterhead: sections.slice(0, first) };
}

/** The region, cut at each column that is blank from the stored row `from` down. */
function stripsOf(region: Region, from: number): Region[] {
  const lines = linesFrom(region, from, LINES_SAMPLED);
  const used = new Set(lines.flatMap(({ entries }) => entries.map(({ column }) => column)));
  const starts = [...used].filter((column) => !used.has(column - 1)).sort((a, b) => a - b);
  return starts.map((start, at) => ({
    ...region,
    firstColumn: at === 0 ? region.firstColumn : start,
    lastColumn: at + 1 < starts.length ? starts[at + 1] - 1 : region.lastColumn,
  }));
}

/** A blank column often only spaces out one table, so the right side must show that its rows are its own. */
function standsAlone(left: Section, right: Section): boolean {
  const [own, beside] = [right, left].map(({ region, body }) =>
    linesFrom(region, body[0]?.row ?? region.end, LINES_SAMPLED).filter(({ entries }) => entries.length > 1),
  );
  const { grid, firstColumn } = right.region;
  if (own.length === 0 || own.some(({ entries }) => entries[0].column !== firstColumn)) return false;
  const isLabelled = !valueColumns(own).has(firstColumn) || isDate(grid, own[0].entries[0].cell);
  const hasOwnLength = own.at(-1)?.row !== beside.at(-1)?.row && !own.slice(1).some(({ afterBlank }) => afterBlank);
  const repeatsFirstHeader = [...left.keys][0] === [...right.keys][0];
  const startsElsewhere = left.header.at(-1)?.row !== right.header.at(-1)?.row;
  const hasWords = own[0].entries.length > valueColumns(own).size;
  if (hasOwnLength && (isLabelled || hasWords)) return true;
  return repeatsFirstHeader || (isLabelled && (startsElsewhere || (!!left.title && !!right.title)));
}

/** The tables that stand side by side in a region. `tables` is empty unless there are plainly several. */
function sideBySide(region: Region, from: number, evenEmpty: boolean): TableBlocks {
  const strips = stripsOf(region, from);
  if (strips.length < 2 || strips.length > MOST_TABLES) return { tables: [], others: [] };
  const columns = strips.map((strip) => sectionsOf(strip, evenEmpty).tables);
  const areApart = columns.every(
    ([top], at) => top !== undefined && (at === 0 || standsAlone(columns[at - 1][0], top)),
  );
  return areApart ? { tables: columns.flat(), others: [] } : { tables: [], others: columns.flat() };
}

function excelBlocks(grid: Grid): TableBlock[] {
  return grid.tables
    .toSorted(({ range: a }, { range: b }) => a.firstRow - b.firstRow || a.firstColumn - b.firstColumn)
    .flatMap((excelTable) => {
      const region = regionOf(grid, excelTable.range);
      return linesFrom(region, region.start, 1).map(({ entries }) => ({
        region,
        from: region.start,
        keys: new Set(entries.map(({ text }) => headerKey(text))),
        title: excelTable.name,
        excelTable,
      }));
    });
}

/** A grid's Excel tables or, with `search`, those that blank rows and columns set apart. None where it is all one. */
export function blocksOf(grid: Grid, { search, evenEmpty }: { search: boolean; evenEmpty: boolean }): TableBlocks {
  const declared = excelBlocks(grid);
  if (declared.length > 0 || !search) return { tables: declared, others: [] };

  const whole = regionOf(grid, undefined);
  const { tables: sections, letterhead } = sectionsOf(whole, evenEmpty);
  if (sections.length === 0 || sections.length > MOST_TABLES) return sideBySide(whole, whole.start, evenEmpty);
  const blocks: TableBlocks = { tables: [], others: [...letterhead] };
  for (const section of sections) {
    const { tables, others } = sideBySide(section.region, section.header[0]?.row ?? section.start, evenEmpty);
    blocks.tables.push(...(tables.length > 0 ? tables : [section]));
    blocks.others.push(...(tables.length > 0 ? [section] : others));
  }
  return blocks;
}
