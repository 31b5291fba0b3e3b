import type { Snapshot } from "../../core/snapshot.ts";
import type { Value } from "../../model/table.ts";
import type { Cell, Source } from "../../model/workspace.ts";
import type { Span } from "../../sql/tokens.ts";
import type { Contribution } from "./queries/findings.ts";

export type { Contribution, RowSet };

interface Step {
  /** The node's rows that took part. */
  rows: RowSet;
  /** The indexes of its columns whose values flow into the figure. Empty where its rows were only counted or joined. */
  columns: number[];
}

export interface CellStep extends Step {
  node: Cell;
  /** The producing expressions, in `node.sql`. */
  marks: Span[];
  /** The aggregates that the value passes through here, outermost first. */
  contributions: Contribution[];
  /** Why the rows that this step passes on are more than took part. */
  doubts: string[];
}

export interface SourceStep extends Step {
  node: Source;
}

export interface ValueTrace {
  /** The moment that was traced. */
  snapshot: Snapshot;
  value: Value;
  exact: boolean;
  /** From the figure's own cell backwards. Empty where the value is a source's. */
  cells: CellStep[];
  sources: SourceStep[];
  /** Drops the row sets, which lie in the engine. */
  release(): Promise<void>;
}
