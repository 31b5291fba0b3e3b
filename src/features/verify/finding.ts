import type { CheckResult } from "../../model/check.ts";
import type { TableNode } from "../../model/kinds.ts";
import type { Value } from "../../model/table.ts";
import type { NodeId, Workspace } from "../../model/workspace.ts";

export interface DifferingValue {
  /** From 1, as a grid numbers its rows. */
  row: number;
  column: string;
  stored: Value;
  rebuilt: Value;
}

type Difference =
  "columns" | "row-count" | "values" | "order" | "first-page" | "file-rows" | "file-altered" | "fails" | "checks";
type Obstacle =
  | "never-run"
  | "stale"
  | "not-repeatable"
  | "result-gone"
  | "file-gone"
  | "input-not-rebuilt"
  | "checks-unverified"
  | "interrupted"
  | "cancelled";

/** Whether a rebuilt result is the stored one. `reason` is a sentence for a person. */
export type TableVerification = { reason: string; values: DifferingValue[] } & (
  { state: "same"; why: "same" } | { state: "different"; why: Difference } | { state: "unknown"; why: Obstacle }
);

/** Whether a check finds on the rebuilt tables what is recorded. A verdict is null where there is none. */
export type VerifiedCheck = {
  id: string;
  description: string;
  stored: CheckResult["state"] | null;
  rebuilt: CheckResult["state"] | null;
  reason: string;
} & ({ state: "same"; why: "same" } | { state: "different"; why: "verdict" } | { state: "unknown"; why: Obstacle });

export type Verified = TableVerification & {
  id: NodeId;
  name: string;
  kind: TableNode["kind"];
  checks: VerifiedCheck[];
};

export interface Verification {
  /** As it was when it was verified. */
  workspace: Workspace;
  startedAt: string;
  /** Every source and cell, in the notebook's order. */
  results: Verified[];
  cancelled: boolean;
}

export function same(reason: string): TableVerification {
  return { state: "same", why: "same", reason, values: [] };
}

export function different(why: Difference, reason: string, values: DifferingValue[] = []): TableVerification {
  return { state: "different", why, reason, values };
}

export function unknown(why: Obstacle, reason: string): TableVerification {
  return { state: "unknown", why, reason, values: [] };
}
