import { doubled } from "../grid/buffer-pool.ts";
import { lowerBound } from "../grid/cells.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import { CellKind, type CellRange, type Sheet } from "../grid/sheet.ts";
import { Damage } from "../grid/unreadable.ts";

// Merges laid over one another could otherwise keep the reader busy for hours.
const MOST_MERGED_ROWS = 50_000_000;
const MOST_EXPECTED_CELLS = 2 ** 24;

export type SheetCells = Pick<Sheet, "rowNumbers" | "rowStarts" | "columns" | "kinds" | "values">;

/** For each cell, where any cell has one. */
interface CellMarks {
  meanings: Uint16Array | undefined;
  results: Uint8Array | undefined;
}

/** Collects cells, in any order, into the arrays of a `Sheet`. */
export class CellStore {
  count = 0;
  private readonly rowNumbers: number[] = [];
  private readonly rowStarts: number[] = [];
  private columns: Uint16Array;
  private kinds: Uint8Array;
  private values: Float64Array;
  private meanings: Uint16Array | undefined = undefined;
  private results: Uint8Array | undefined = undefined;
  private lastRow = 0;
  private lastColumn = 0;
  private needsRebuild = false;

  /** Room that is never written takes no memory, so `expected` should err on the high side. */
  constructor(expected: number) {
    const room = Math.min(Math.max(expected, 1024), MOST_EXPECTED_CELLS);
    this.columns = new Uint16Array(room);
    this.kinds = new Uint8Array(room);
    this.values = new Float64Array(room);
  }

  add(row: number, column: number, kind: CellKind, value: number, meaning = 0): void {
    const cell = this.count++;
    if (cell === this.kinds.length) this.grow();
    if (row !== this.lastRow) {
      if (row < this.lastRow) this.needsRebuild = true;
      this.rowNumbers.push(row);
      this.rowStarts.push(cell);
      this.lastRow = row;
    } else if (column <= this.lastColumn) this.needsRebuild = true;
    this.lastColumn = column;
    this.columns[cell] = column;
    this.kinds[cell] = kind;
    this.values[cell] = value;
    if (meaning > 0) (this.meanings ??= new Uint16Array(this.kinds.length))[cell] = meaning;
  }

  /** Says that the cell last added is a formula's result. */
  markResult(): void {
    (this.results ??= new Uint8Array(this.kinds.length))[this.count - 1] = 1;
  }

  /** `cell` is what `count` was when the cell was added. */
  markUncalculated(cell: number): void {
    this.kinds[cell] = CellKind.Uncalculated;
    this.values[cell] = 0;
    if (this.meanings) this.meanings[cell] = 0;
  }

  /** Of two cells in one place the later stands, and a cell that a merge hides is left out. */
  finish(merges: CellRange[]): SheetCells & CellMarks {
    const sorted = this.needsRebuild ? this.rebuilt() : this;
    let mergedRows = 0;
    for (const merge of merges) {
      mergedRows += lowerBound(sorted.rowNumbers, merge.lastRow + 1) - lowerBound(sorted.rowNumbers, merge.firstRow);
      if (mergedRows > MOST_MERGED_ROWS) throw new Damage("it has more merged cells than can be read");
      sorted.emptyCovered(merge);
    }
    const store = sorted.needsRebuild ? sorted.rebuilt() : sorted;
    const rowStarts = new Uint32Array(store.rowStarts.length + 1).fill(store.count);
    rowStarts.set(store.rowStarts);
    return {
      rowNumbers: Uint32Array.from(store.rowNumbers),
      rowStarts,
      columns: store.columns.subarray(0, store.count),
      kinds: store.kinds.subarray(0, store.count),
      values: store.values.subarray(0, store.count),
      meanings: store.meanings?.subarray(0, store.count),
      results: store.results?.subarray(0, store.count),
    };
  }

  private grow(): void {
    this.columns = doubled(this.columns);
    this.kinds = doubled(this.kinds);
    this.values = doubled(this.values);
    this.meanings &&= doubled(this.meanings);
    this.results &&= doubled(this.results);
  }

  private rowEnd(stored: number): number {
    return this.rowStarts[stored + 1] ?? this.count;
  }

  private emptyCovered({ firstRow, lastRow, firstColumn, lastColumn }: CellRange): void {
    for (let stored = lowerBound(this.rowNumbers, firstRow); this.rowNumbers[stored] <= lastRow; stored++) {
      const end = this.rowEnd(stored);
      const from = this.rowNumbers[stored] === firstRow ? firstColumn + 1 : firstColumn;
      let cell = lowerBound(this.columns, from, this.rowStarts[stored], end);
      for (; cell < end && this.columns[cell] <= lastColumn; cell++) {
        this.kinds[cell] = CellKind.Empty;
        this.needsRebuild = true;
      }
    }
  }

  /** The same cells in order, without the empty and the overwritten. */
  private rebuilt(): CellStore {
    const rows = new Uint32Array(this.count);
    this.rowNumbers.forEach((row, stored) => rows.fill(row, this.rowStarts[stored], this.rowEnd(stored)));
    const place = (cell: number): number => rows[cell] * MAX_COLUMNS + this.columns[cell];
    const order = rows.map((_, cell) => cell).sort((a, b) => place(a) - place(b) || a - b);
    const store = new CellStore(this.count);
    order.forEach((cell, i) => {
      const kind = this.kinds[cell] as CellKind;
      if (kind === CellKind.Empty || (i + 1 < order.length && place(order[i + 1]) === place(cell))) return;
      store.add(rows[cell], this.columns[cell], kind, this.values[cell], this.meanings?.[cell]);
      if (this.results?.[cell]) store.markResult();
    });
    return store;
  }
}
