import type { Cell } from "../../../model/workspace.ts";

/** The SQL that leaves Whence has the casts that keep its decimals. */
export interface ExactTexts {
  sqlOf(cell: Cell): string;
  /** Whole sentences, about SQL that no cast can keep exact. */
  refused: string[];
}
