import { columnLetters, type StoredCell } from "../grid/cells.ts";
import { MeaningList, type Meaning } from "../grid/meaning.ts";
import { CellKind, DAY, type CellRange, type SheetRemarks, type SumFormula } from "../grid/sheet.ts";
import { StringPool } from "../grid/string-pool.ts";
import { Damage } from "../grid/unreadable.ts";
import { CellStore, type SheetCells } from "./cell-store.ts";
import { fromIso, fromSerial } from "./dates.ts";
import { ELAPSED_TIME, GENERAL, type CellFormat } from "./number-formats.ts";
import { longDigits, parseNumber } from "./numbers.ts";
import { isTrue } from "./package.ts";
import { mayAddUp, sumFormulaOf } from "./sum-formulas.ts";
import type { XmlScanner } from "./xml-scanner.ts";

/** What a workbook's sheets have in common. */
export interface WorkbookContext {
  sharedStrings: StringPool;
  formats: readonly CellFormat[];
  date1904: boolean;
  /** The writer asks Excel to calculate every formula on opening. */
  awaitsCalculation: boolean;
}

export const CellType = { Number: 0, Shared: 1, Text: 2, Boolean: 3, Error: 4, IsoDate: 5 } as const;
export type CellType = (typeof CellType)[keyof typeof CellType];

/** A cell as its XML gives it. One object serves for a whole sheet. */
export class RawCell {
  row = 0;
  column = 0;
  type: CellType = CellType.Number;
  style = 0;
  hasFormula = false;
  /** The value where it is a plain number, else NaN. */
  number = NaN;
  /** Any other value. */
  text: string | undefined = undefined;
}

/** Takes a worksheet's cells, in the file's order. The three short ways are for cells that have no formula. */
export interface CellSink {
  add(cell: RawCell): void;
  addNumber(cell: RawCell, number: number): void;
  addShared(cell: RawCell, index: number): void;
  addBoolean(cell: RawCell, value: boolean): void;
  /** At the start tag and the end tag of a formula, before its cell is added. */
  startFormula?(xml: XmlScanner): void;
  endFormula(cell: RawCell, xml: XmlScanner): void;
}

// Enough for the categories that repeat down a column, without an entry for each of a million ids.
const MOST_REMEMBERED_STRINGS = 65_536;

/** Works out what each cell of a sheet means, and stores it. */
export class CellValues implements CellSink {
  private readonly workbook: WorkbookContext;
  private readonly store: CellStore;
  private readonly strings: StringPool;
  private readonly stringIndexes = new Map<string, number>();
  private readonly sums: SumFormula[] = [];
  private readonly meanings = new MeaningList();
  /** For each style, the places in `meanings` of a value from zero up and of one below. */
  private readonly ofStyles: (number | undefined)[] = [];
  /** Libraries that cannot calculate store 0 for every formula. One real result shows that the zeros are real too. */
  private placeholders: number[] | undefined;

  constructor(workbook: WorkbookContext, expectedCells = 0) {
    this.store = new CellStore(expectedCells);
    this.workbook = workbook;
    this.strings = new StringPool(workbook.sharedStrings);
    this.placeholders = workbook.awaitsCalculation ? [] : undefined;
  }

  add(cell: RawCell): void {
    const { type, text } = cell;
    if (cell.hasFormula) {
      const hasResult =
        !Number.isNaN(cell.number) || (type === CellType.Text ? text !== undefined : Boolean(text?.trim()));
      if (!hasResult) return this.put(cell, CellKind.Uncalculated, 0);
      if (type === CellType.Number && cell.number === 0) this.placeholders?.push(this.store.count);
      else this.placeholders = undefined;
    }
    const before = this.store.count;
    if (text !== undefined) this.addWritten(cell, text);
    else if (!Number.isNaN(cell.number)) this.addNumeric(cell, cell.number);
    if (cell.hasFormula && this.store.count > before) this.store.markResult();
  }

  endFormula(cell: RawCell, xml: XmlScanner): void {
    if (mayAddUp(xml.bytes, xml.textStart, xml.textEnd)) this.noteFormula(cell, xml.text());
  }

  /** `formula` is spelled as in xlsx. */
  noteFormula({ row, column }: RawCell, formula: string): void {
    const sum = sumFormulaOf(formula, row, column);
    if (sum) this.sums.push(sum);
  }

  /** `isStale` where the file marks the sheet's formulas for recalculation. */
  finish(
    merges: CellRange[],
    isStale: boolean,
  ): SheetCells & SheetRemarks & { strings: StringPool; sums: SumFormula[] } {
    this.placeholders?.forEach((cell) => this.store.markUncalculated(cell));
    const { meanings, results, ...cells } = this.store.finish(merges);
    return {
      ...cells,
      strings: this.strings,
      sums: this.sums,
      meanings: meanings && { list: this.meanings.list, ofCells: meanings },
      staleResults: isStale ? results : undefined,
    };
  }

  addShared(cell: RawCell, index: number): void {
    const { sharedStrings } = this.workbook;
    if (!sharedStrings.has(index))
      throw new Damage(`the text of cell ${columnLetters(cell.column)}${cell.row} is missing`);
    if (sharedStrings.sizeOf(index | 0) > 0) this.store.add(cell.row, cell.column, CellKind.Text, index);
  }

  addBoolean(cell: RawCell, value: boolean): void {
    this.store.add(cell.row, cell.column, CellKind.Boolean, value ? 1 : 0);
  }

  addNumber(cell: RawCell, number: number): void {
    const { shows, zeroPadding } = this.formatOf(cell);
    if (shows !== "number") return this.addMoment(cell, fromSerial(number, shows, this.workbook.date1904));
    const meaning = zeroPadding === 0 || Number.isInteger(number) ? this.meaningOfStyle(cell, number < 0) : 0;
    this.store.add(cell.row, cell.column, CellKind.Number, number, meaning);
  }

  private meaningOfStyle(cell: RawCell, isNegative: boolean): number {
    const format = this.formatOf(cell);
    if (format === GENERAL) return 0;
    const { code, positive, negative } = format;
    return (this.ofStyles[2 * cell.style + Number(isNegative)] ??= this.meanings.indexOf({
      ...(isNegative ? negative : positive),
      code,
    }));
  }

  private addNumeric(cell: RawCell, number: number): void {
    if (cell.type === CellType.Shared) this.addShared(cell, number);
    else this.addNumber(cell, number);
  }

  private addLongNumber(cell: RawCell, digits: string): void {
    const { shows, positive, negative, code } = this.formatOf(cell);
    const meaning = shows === "number" ? (digits.startsWith("-") ? negative : positive) : undefined;
    this.put(cell, CellKind.LongNumber, this.strings.add(digits), { ...meaning, code, precise: true });
  }

  private addMoment(cell: RawCell, { kind, value, precise }: StoredCell & { precise?: true }): void {
    const { shows, positive, code } = this.formatOf(cell);
    const isElapsed =
      kind === CellKind.Time
        ? positive === ELAPSED_TIME || value < 0 || value >= DAY
        : kind === CellKind.Date && shows === "duration";
    if (kind === CellKind.Date && shows === "date" && !precise)
      return this.store.add(cell.row, cell.column, kind, value, this.meaningOfStyle(cell, false));
    const meaning = isElapsed ? ELAPSED_TIME : undefined;
    this.put(cell, kind, value, precise ? { ...meaning, code, precise } : meaning);
  }

  private addWritten(cell: RawCell, text: string): void {
    if (cell.type === CellType.Text) return this.addString(cell, CellKind.Text, text);
    const trimmed = text.trim();
    if (trimmed === "") return;
    if (cell.type === CellType.Error) return this.addString(cell, CellKind.Error, trimmed);
    if (cell.type === CellType.Boolean && /^(0|1|true|false)$/i.test(trimmed))
      return this.addBoolean(cell, isTrue(trimmed));
    const moment = cell.type === CellType.IsoDate && fromIso(trimmed, this.formatOf(cell).shows);
    if (moment) return this.addMoment(cell, moment);
    const digits = cell.type === CellType.Shared ? undefined : longDigits(trimmed);
    if (digits) return this.addLongNumber(cell, digits);
    const number = parseNumber(trimmed);
    // What is not of its declared type, "NaN" say, stays as it is written.
    if (Number.isNaN(number)) this.addString(cell, CellKind.Text, text);
    else this.addNumeric(cell, number);
  }

  private addString(cell: RawCell, kind: CellKind, text: string): void {
    if (text === "") return;
    let index = this.stringIndexes.get(text);
    if (index === undefined) {
      index = this.strings.add(text);
      if (this.stringIndexes.size < MOST_REMEMBERED_STRINGS) this.stringIndexes.set(text, index);
    }
    this.put(cell, kind, index);
  }

  private formatOf(cell: RawCell): CellFormat {
    return this.workbook.formats[cell.style] ?? GENERAL;
  }

  private put(cell: RawCell, kind: CellKind, value: number, meaning?: Meaning): void {
    this.store.add(cell.row, cell.column, kind, value, meaning ? this.meanings.indexOf(meaning) : 0);
  }
}
