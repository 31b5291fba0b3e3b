import type { ParameterValue } from "../../../model/parameter.ts";
import type { Value } from "../../../model/table.ts";
import type { EditBetween } from "../../../model/typed/between.ts";
import type { NodeId } from "../../../model/workspace.ts";
import type { Figure } from "../../tables/figure.ts";

export interface ChangeQuestion extends Figure {
  /** The id of the earlier Source Run. */
  since: string;
  /** By source id, the columns that identify a row, or none to compare whole rows. Else the grain, else detected. */
  keys?: Record<NodeId, string[]>;
}

/** The node as it is now, which may have had another name or id in the earlier run. */
interface OfNode {
  node: NodeId;
  name: string;
}

export interface RowsChange extends OfNode {
  cause: "rows-removed" | "rows-edited" | "rows-added";
  /** In the whole source, whether or not they reach the figure. */
  rowCount: number;
  /** How many of them give the part's amount, or null where that cannot be told. Absent where the amount is 0. */
  reaching?: number | null;
  /** The columns by which rows were matched. Empty where whole rows were, so that an edit is a removal and an addition. */
  key: string[];
  /** In a typed table, the edits of the rows that give the amount, or of all these rows where there are none such. */
  edits?: EditBetween[];
}

export type BridgeChange =
  | RowsChange
  /** The new file has other columns or types. Each of `details` is a phrase, such as "amount is gone". */
  | (OfNode & { cause: "columns"; details: string[] })
  /** The rows that stayed are in another order. It is listed only where that moves the figure. */
  | (OfNode & { cause: "row-order" })
  | (OfNode & { cause: "recipe"; details: string[] })
  | (OfNode & { cause: "parameter"; before: ParameterValue; after: ParameterValue })
  /** `before` and `after` are local times, as `now()` gives them. It is listed only where it moves the figure. */
  | { cause: "clock"; node: null; name: null; before: string; after: string }
  /** `before` and `after` are the SQL. One is empty where the node was then, or is now, a source. */
  | (OfNode & { cause: "sql"; before: string; after: string })
  /** The cell ran again and gave other rows, with nothing else changed. `keepsDecimals`: it had run without casts. */
  | (OfNode & { cause: "rerun"; keepsDecimals?: true });

/** One bar. Its amount can be 0: the change lies upstream of the figure, and does not move it. */
export interface BridgePart {
  /** One change, or several that could not be applied apart. */
  changes: BridgeChange[];
  /** With several changes, a sentence that says why. */
  merged?: string;
  /** Exact and signed, in plain digits: "-20.00". */
  amount: string;
  /** The figure once this part and all before it are applied, in plain digits. No row, or NULL, is "0". */
  running: string;
}

/** Why a figure moved between an earlier run and now. Plain data. */
export interface Bridge {
  question: ChangeQuestion;
  /** The present name of the figure's node. */
  name: string;
  /** The present type of its column. */
  type: string;
  since: { id: string; startedAt: string };
  /** As DuckDB spells them. Null for NULL, and where there is no row. */
  before: Value;
  after: Value;
  /** Where no row matches `where`, so that the figure counts as 0. */
  absent: "before" | "after" | null;
  /** False for text, dates, infinity and NaN, which have no difference and no parts. */
  isNumber: boolean;
  /** After minus before, in plain digits. The parts add up to exactly this. */
  difference: string | null;
  /** In the order in which they were applied. Where changes interact, another order would split the difference otherwise. */
  parts: BridgePart[];
  /** Sentences: why the split may not be trusted. */
  doubts: string[];
}

export function isRowsChange(change: BridgeChange): change is RowsChange {
  return change.cause === "rows-removed" || change.cause === "rows-edited" || change.cause === "rows-added";
}

export function isParameterPart({ changes }: BridgePart): boolean {
  return changes.every(({ cause }) => cause === "parameter");
}

export function movesFigure({ amount }: BridgePart): boolean {
  return /[1-9]/.test(amount);
}

/** Whether all that is known is that no more than `rowCount` rows give the amount. */
export function isUpperBound(change: BridgeChange): boolean {
  return isRowsChange(change) && change.reaching === null && change.rowCount > 1;
}
