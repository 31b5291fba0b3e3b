import type { CellRange, SheetWindow } from "../../features/sources/settings/preview.ts";
import { messageOf } from "../../model/refusal.ts";

export type ReadWindow = (block: CellRange) => Promise<SheetWindow>;

const SPARE_ROWS = 60;
const SPARE_COLUMNS = 12;

export function coversCell(outer: CellRange, row: number, column: number): boolean {
  return outer.firstRow <= row && row <= outer.lastRow && outer.firstColumn <= column && column <= outer.lastColumn;
}

/** Keeps one window around what is in view. One read runs at a time, so a dragged scrollbar piles none up. */
export class SheetWindows {
  #held = $state.raw<SheetWindow & { block: CellRange; read: ReadWindow }>();
  #failure = $state<string>();
  #wanted: { view: CellRange; read: ReadWindow } | undefined;
  #isReading = false;

  /** It stays until the next has come, so that a change of settings does not flash. */
  get held(): (SheetWindow & { block: CellRange }) | undefined {
    return this.#held;
  }

  get failure(): string | undefined {
    return this.#failure;
  }

  has(view: CellRange, read: ReadWindow): boolean {
    const held = this.#held;
    return (
      held?.read === read &&
      coversCell(held.block, view.firstRow, view.firstColumn) &&
      coversCell(held.block, view.lastRow, view.lastColumn)
    );
  }

  async show(view: CellRange, read: ReadWindow): Promise<void> {
    const wanted = (this.#wanted = { view, read });
    if (this.#isReading || this.has(view, read)) return;
    const block = {
      firstRow: Math.max(1, view.firstRow - SPARE_ROWS),
      lastRow: view.lastRow + SPARE_ROWS,
      firstColumn: Math.max(1, view.firstColumn - SPARE_COLUMNS),
      lastColumn: view.lastColumn + SPARE_COLUMNS,
    };
    this.#isReading = true;
    const answer = await read(block).catch(messageOf);
    this.#isReading = false;
    const latest = this.#wanted;
    if (latest.read === read) {
      this.#failure = typeof answer === "string" ? answer : undefined;
      if (typeof answer !== "string") this.#held = { ...answer, block, read };
    }
    if (latest !== wanted) await this.show(latest.view, latest.read);
  }
}
