import { cellAt, isFilled, NO_CELL, sameBytes, textOf, type Grid } from "../grid/grid.ts";
import { CellKind } from "../grid/sheet.ts";
import { DECIMAL_MARKS, readNumber, type DecimalMark } from "../values/number.ts";
import { isDate, isFigure, isMissingMark } from "../values/words.ts";
import { headerKey, lineAt, type Region, type RowSample } from "./region.ts";
import { hasFigure, readAmounts, type AmountColumn } from "./sums.ts";
import { namesKey, namesRate, wordingOf, type TotalWording } from "./total-words.ts";

const ROWS_SAMPLED = 200;

interface ColumnKinds {
  column: number;
  heading: string;
  holds: "figures" | "dates" | "text";
  mark: DecimalMark;
  /** Whether so many rows fill it that an empty cell is a gap. */
  isUsual: boolean;
  isKey: boolean;
}

/** Rows that are worded alike and leave the same gaps. A report's totals are of one kind or of a few. */
export interface RowKind {
  /** The same in next month's file. */
  key: string;
  wording?: TotalWording;
  hasGaps: boolean;
  members: number[];
}

function columnsOf(region: Region, header: RowSample[], rows: Uint32Array, likelyMark: DecimalMark): ColumnKinds[] {
  const { grid } = region;
  const count = Math.min(rows.length, ROWS_SAMPLED);
  const cells = new Map<number, number[]>(header.flatMap(({ entries }) => entries.map(({ column }) => [column, []])));
  // Uneven steps, since even ones could meet the same row of every group.
  const sampled = (at: number): number => (count < rows.length ? Math.floor(((at * 0.618034) % 1) * rows.length) : at);
  let lines = 0;
  for (let at = 0; at < count; at++) {
    const { entries } = lineAt(region, rows[sampled(at)]);
    if (entries.length > 1 || entries[0].isValue) lines++;
    for (const { cell, column } of entries)
      cells
        .set(column, cells.get(column) ?? [])
        .get(column)
        ?.push(cell);
  }
  return [...cells]
    .sort(([a], [b]) => a - b)
    .map(([column, filled]) => {
      const written = filled.filter((cell) => !isMissingMark(grid, cell));
      const most = (test: typeof isDate): boolean =>
        written.filter((cell) => test(grid, cell)).length * 2 >= written.length;
      const heading = header.flatMap(({ entries }) => entries.find((entry) => entry.column === column)?.text ?? []);
      // An id is a row's label. Nobody adds it up.
      const isKey = namesKey(heading.join(" ")) && !written.some((cell) => /[.,]/.test(textOf(grid, cell)));
      const holds = most(isFigure) && !isKey ? "figures" : most(isDate) ? "dates" : "text";
      const readable = (mark: DecimalMark): number => written.filter((cell) => readNumber(grid, cell, mark)).length;
      const usual = holds === "figures" ? readable(likelyMark) : written.length;
      const better = usual < written.length && DECIMAL_MARKS.find((mark) => readable(mark) > usual);
      // Debits and credits each leave half of their column empty. Voucher numbers, which are whole, do not.
      const hasDecimals =
        holds === "figures" && written.some((cell) => readNumber(grid, cell, better || likelyMark)?.scale);
      const isUsual = filled.length > lines * (holds !== "figures" ? 0.25 : hasDecimals ? 0.9 : 0.5);
      return { column, heading: heading.join(" "), holds, mark: better || likelyMark, isUsual, isKey };
    });
}

/** The rows under a header, as far as they bear on totals. An `index` counts into `rows`. */
export class BodyRows {
  readonly grid: Grid;
  readonly rows: Uint32Array;
  readonly amounts: AmountColumn[];
  readonly #columns: ColumnKinds[];
  readonly #amountsAt: Map<number, AmountColumn>;

  constructor(region: Region, header: RowSample[], rows: Uint32Array, likelyMark: DecimalMark) {
    this.grid = region.grid;
    this.rows = rows;
    this.#columns = columnsOf(region, header, rows, likelyMark);
    this.amounts = this.#columns
      .filter(({ holds }) => holds === "figures")
      .map(({ column, mark, heading }) => readAmounts(this.grid, rows, column, mark, namesRate(heading)));
    this.#amountsAt = new Map(this.amounts.map((each) => [each.column, each]));
  }

  figuresOf(index: number): AmountColumn[] {
    return this.amounts.filter((each) => hasFigure(each, index));
  }

  hasFigures(index: number): boolean {
    return this.amounts.some((each) => hasFigure(each, index));
  }

  isDated(index: number): boolean {
    return this.#labelsOf(index).some(({ holds, cell }) => holds === "dates" && isDate(this.grid, cell));
  }

  /** Whether it has a number of its own in a column of ids, as a record does. */
  hasId(index: number): boolean {
    return this.#labelsOf(index).some(({ isKey, cell }) => isKey && isFigure(this.grid, cell));
  }

  /** "Closing balance" where the other rows have a date. */
  hasWordsForDate(index: number): boolean {
    return this.#labelsOf(index).some(
      ({ holds, cell }) => holds === "dates" && /^\D{8,}$/.test(textOf(this.grid, cell)),
    );
  }

  /** How much a row says that the rows beside it do not. A total has little to say but its name. */
  ownLabels(index: number): number {
    const isShared = (column: number, cell: number, row: number | undefined): boolean => {
      const other = row === undefined ? NO_CELL : cellAt(this.grid, row, column);
      return other !== NO_CELL && sameBytes(this.grid, cell, other);
    };
    const beside = [this.rows[index - 1], this.rows[index + 1]];
    const own = this.#labelsOf(index).filter(
      ({ column, cell }) => wordingOf(this.grid, cell) || !beside.some((row) => isShared(column, cell, row)),
    );
    return own.length + Number(this.isDated(index));
  }

  /** Empty for a row of figures alone. */
  labelOf(index: number): string {
    const cells = this.#labelsOf(index).map(({ cell }) => cell);
    const worded = cells.find((cell) => wordingOf(this.grid, cell));
    return textOf(this.grid, worded ?? cells.find((cell) => !isDate(this.grid, cell)) ?? cells[0] ?? NO_CELL).trim();
  }

  /** The rarest come first. A row with no figure is of no kind, unless it is called just "Total". */
  kinds(): RowKind[] {
    const { grid, rows } = this;
    const wordings = this.#wordings();
    const usual = this.#columns.filter(({ isUsual }) => isUsual);
    const kinds = new Map<string, RowKind>();
    for (let index = 0; index < rows.length; index++) {
      let wording = wordings.get(index);
      if (wording !== "alone" && !this.hasFigures(index)) continue;
      let gaps = "";
      for (const { column, heading, holds } of usual) {
        const cell = cellAt(grid, rows[index], column);
        // A label that stands in a column of figures or dates leaves that column without its value.
        const isGap = !isFilled(grid, cell) || (holds !== "text" && this.#isWords(cell));
        if (isGap) gaps += `, no ${heading || column}`;
      }
      if (!gaps && !this.hasFigures(index) && this.amounts.length > 0) gaps = ", no figures";
      // A payment to a firm called Total has all that other payments have.
      if (wording === "alone" && !gaps && this.isDated(index)) wording = "within";
      const key = `${wording ? `word ${wording}` : "rows"}${gaps}`;
      const kind = kinds.get(key) ?? { key: headerKey(key), wording, hasGaps: gaps !== "", members: [] };
      kinds.set(key, kind);
      kind.members.push(index);
    }
    // A gap that many unworded rows have as well does not set a row apart.
    for (const [key, kind] of kinds) {
      const unworded = kind.wording && kinds.get(key.replace(/^word \w+/, "rows"));
      if (unworded && unworded.members.length * 3 > rows.length) kind.hasGaps = false;
    }
    return [...kinds.values()].sort((a, b) => a.members.length - b.members.length);
  }

  #isWords(cell: number): boolean {
    const { bytes, offsets, kinds } = this.grid;
    if (kinds && kinds[cell] !== CellKind.Text) return false;
    for (let at = offsets[cell]; at < offsets[cell + 1]; at++) if (bytes[at] >= 48 && bytes[at] <= 57) return false;
    return offsets[cell + 1] - offsets[cell] > 4 && !isMissingMark(this.grid, cell);
  }

  #wordings(): Map<number, TotalWording> {
    const { grid, rows } = this;
    const all = new Map<number, TotalWording>();
    for (const { column, holds } of this.#columns) {
      const amounts = this.#amountsAt.get(column);
      const found: [number, TotalWording][] = [];
      for (let index = 0; index < rows.length; index++) {
        const cell = amounts && hasFigure(amounts, index) ? NO_CELL : cellAt(grid, rows[index], column);
        const wording = isFilled(grid, cell) && wordingOf(grid, cell);
        // Statistics put a star in place of a figure that is withheld.
        if (wording && (holds === "text" || /\p{L}/u.test(textOf(grid, cell)))) found.push([index, wording]);
      }
      // A word that nearly every row has sets none apart.
      if (found.length > 0.8 * rows.length) continue;
      for (const [index, wording] of found) if (all.get(index) !== "alone") all.set(index, wording);
    }
    return all;
  }

  #labelsOf(index: number): (ColumnKinds & { cell: number })[] {
    return this.#columns.flatMap((each) => {
      const cell = cellAt(this.grid, this.rows[index], each.column);
      const isLabel = isFilled(this.grid, cell) && (each.holds !== "figures" || this.#isWords(cell));
      return isLabel ? { ...each, cell } : [];
    });
  }
}
