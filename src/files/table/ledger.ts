import type { LeftOutReason, LeftOutRun } from "../../model/recipe.ts";
import { lastRowNumberOf, type Grid } from "../grid/grid.ts";

export const MOST_RUNS_OF_A_REASON = 100;

/** Accounts for a grid's rows, which it must be told of in order. Rows that the grid does not store are blank. */
export class RowLedger {
  readonly runs: LeftOutRun[] = [];
  readonly counts = new Map<LeftOutReason, number>();
  readonly #runCounts = new Map<LeftOutReason, number>();
  readonly #grid: Grid;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  /** A row with no reason is header or data. */
  enter(row: number, reason?: LeftOutReason): void {
    const { rowNumbers } = this.#grid;
    const number = rowNumbers[row];
    if (number > (row > 0 ? rowNumbers[row - 1] : 0) + 1) {
      const next = row > 0 ? lastRowNumberOf(this.#grid, row - 1) + 1 : 1;
      if (next < number) this.#leaveOut(next, number - 1, "blank");
    }
    if (reason) this.#leaveOut(number, number, reason);
  }

  /** Leaves out a row that was entered as data. */
  amend(row: number, reason: LeftOutReason): void {
    this.amendAll([row], reason);
  }

  amendAll(rows: Iterable<number>, reason: LeftOutReason): void {
    for (const row of rows) this.#leaveOut(this.#grid.rowNumbers[row], this.#grid.rowNumbers[row], reason);
    this.runs.sort((a, b) => a.firstRow - b.firstRow);
  }

  #leaveOut(firstRow: number, lastRow: number, reason: LeftOutReason): void {
    this.counts.set(reason, (this.counts.get(reason) ?? 0) + lastRow - firstRow + 1);
    const last = this.runs.at(-1);
    const runCount = this.#runCounts.get(reason) ?? 0;
    if (last?.reason === reason && last.lastRow + 1 === firstRow) last.lastRow = lastRow;
    else if (runCount < MOST_RUNS_OF_A_REASON) {
      this.runs.push({ firstRow, lastRow, reason });
      this.#runCounts.set(reason, runCount + 1);
    }
  }
}
