/** Why a detected key may pair rows that have nothing to do with each other. */
export type KeyDoubt = { kind: "amount" } | { kind: "row-number"; instead: string };

export interface DetectedKey {
  /** Null where nothing serves, so that whole rows are compared. Empty for a result of one row. */
  columns: string[] | null;
  doubt?: KeyDoubt;
}

/** What rows are matched by, and how that was settled. */
export interface RowKey extends DetectedKey {
  origin: "chosen" | "grain" | "detected";
}
