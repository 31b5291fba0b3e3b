import { columnsBetween, LAST_ROW } from "../grid/cells.ts";
import { checkColumnCount, tooLarge } from "../grid/limits.ts";
import type { CellRange, Sheet, Workbook } from "../grid/sheet.ts";
import { StringPool } from "../grid/string-pool.ts";
import { Damage, refusingDamage, unknownSheet } from "../grid/unreadable.ts";
import { CellType, CellValues, RawCell } from "./cell-values.ts";
import { GENERAL, parseFormat, type CellFormat } from "./number-formats.ts";

export interface WrittenCell {
  type: CellType;
  /** Undefined where the file stores no value. */
  text: string | undefined;
  /** A number format's code, such as `yyyy-mm-dd`. */
  format?: string;
  hasFormula?: boolean;
  /** As xlsx spells it, where the format lets it be read. */
  formula?: string;
}

export interface Tab {
  name: string;
  hidden: boolean;
  read(onProgress?: (fraction: number) => void): Sheet | Promise<Sheet>;
  hiddenColumns(): number[] | Promise<number[]>;
}

/** Builds a `Sheet` for the other workbook formats, whose cells then mean what they would in xlsx. */
export class SheetBuilder {
  readonly hiddenRows: number[] = [];
  readonly #hiddenColumns = new Set<number>();
  readonly #merges: CellRange[] = [];
  readonly #formats: CellFormat[] = [GENERAL];
  readonly #styles = new Map<string | undefined, number>([[undefined, 0]]);
  readonly #cell = new RawCell();
  readonly #values: CellValues;
  readonly #fileName: string;
  readonly #isStale: boolean;

  constructor(fileName: string, { date1904 = false, awaitsCalculation = false, isStale = false } = {}) {
    this.#isStale = isStale;
    this.#fileName = fileName;
    this.#values = new CellValues({
      sharedStrings: new StringPool(),
      formats: this.#formats,
      date1904,
      awaitsCalculation,
    });
  }

  add(row: number, column: number, { type, text, format, hasFormula = false, formula }: WrittenCell): void {
    if (!(row >= 1 && column >= 1)) throw new Damage("it has a cell outside its sheet");
    checkColumnCount(this.#fileName, column);
    if (row > LAST_ROW) throw tooLarge(this.#fileName, "a sheet has more rows than the limit of 1,048,576");
    if (!this.#styles.has(format)) this.#styles.set(format, this.#formats.push(parseFormat(format ?? "")) - 1);
    const cell = this.#cell;
    const isZero = type === CellType.Number && text === "0";
    cell.row = row;
    cell.column = column;
    cell.type = type;
    cell.style = this.#styles.get(format) ?? 0;
    cell.hasFormula = hasFormula;
    cell.number = isZero ? 0 : NaN;
    cell.text = isZero ? undefined : text;
    this.#values.add(cell);
    if (formula) this.#values.noteFormula(cell, formula);
  }

  merge(firstRow: number, firstColumn: number, rows: number, columns: number): void {
    if (rows < 1 || columns < 1 || rows * columns === 1) return;
    this.#merges.push({ firstRow, firstColumn, lastRow: firstRow + rows - 1, lastColumn: firstColumn + columns - 1 });
  }

  hideColumns(first: number, count: number): void {
    for (const column of columnsBetween(first, first + count - 1)) this.#hiddenColumns.add(column);
  }

  /** For a format whose sheets are all read at once. */
  finishTab(name: string, hidden: boolean): Tab {
    const [sheet, columns] = [this.finish(name), [...this.#hiddenColumns]];
    return { name, hidden, read: () => sheet, hiddenColumns: () => columns };
  }

  finish(name: string): Sheet {
    const { hiddenRows } = this;
    return { name, merges: this.#merges, tables: [], hiddenRows, ...this.#values.finish(this.#merges, this.#isStale) };
  }
}

export function workbookOf(tabs: Tab[], fileName: string): Workbook {
  function tabNamed(name: string): Tab {
    const tab = tabs.find((each) => each.name === name);
    if (!tab) throw unknownSheet(fileName, name, tabs);
    return tab;
  }
  return {
    sheets: tabs.map(({ name, hidden }) => ({ name, hidden })),
    readSheet: (name, onProgress) =>
      refusingDamage(fileName, async () => {
        const sheet = await tabNamed(name).read(onProgress);
        return { ...sheet, hiddenColumns: sheet.hiddenColumns ?? (await tabNamed(name).hiddenColumns()) };
      }),
    hiddenColumns: (name) => refusingDamage(fileName, async () => tabNamed(name).hiddenColumns()),
  };
}

export const OTHER_SHEETS = "chart or macro sheets";

/** What can carry data outside a workbook's cells, by the name of a part of its zip or compound file. */
const EXTRAS: [part: RegExp, what: string][] = [
  [/(^|\/)(chart|macro|dialog)sheets\/./, OTHER_SHEETS],
  [/(^|\/)pivotcache\/.|^_sx_db/, "pivot caches"],
  [/(^|\/)externallinks\/./, "copies of linked workbooks"],
  [/(^|\/)model\/.|(^|\/)connections\.(xml|bin)$/, "data connections"],
  [/(^|\/)embeddings\/.|^object \d+\/.|^mbd[0-9a-f]{8}$/, "embedded files"],
  [/(^|\/)(threaded)?comments?\d*\.(xml|bin)$/, "comments"],
  [/(^|\/)revisions\/.|^revision log$/, "tracked changes"],
  [/vbaproject\.bin$|^_vba_project/, "macros"],
];

export function withExtras(workbook: Workbook, parts: readonly string[]): Workbook {
  const found = EXTRAS.filter(([part]) => parts.some((name) => part.test(name))).map(([, what]) => what);
  return { ...workbook, extras: [...new Set([...(workbook.extras ?? []), ...found])] };
}
