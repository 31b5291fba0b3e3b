import type { FormulaFault } from "../../files/formulas/audit/fault.ts";
import type { Acceptance } from "../../model/acceptance.ts";
import { isTableNode } from "../../model/kinds.ts";
import { findNode, type NodeId, type Workspace } from "../../model/workspace.ts";

export type CautionCode =
  "counted-twice" | "join-drops-rows" | "pivot-drops-rows" | "not-finite" | "null-in-not-in" | "null-in-sum";

/** A doubt about a node's figures, which nobody had to ask for. */
export interface Caution {
  code: CautionCode | FormulaFault | "period-left-out";
  node: NodeId;
  /** Tells it from the node's other cautions, and outlasts a new file or a rename. */
  id: string;
  /** It quotes no value of a row, since it goes out with reports. */
  message: string;
  /** A hash of all that a person judged in accepting it. */
  evidence: string;
  /** The places of the node's columns that are in doubt. Absent where it may be any. */
  columns?: number[];
  /** The node above in which the cause lies, if it is another. */
  cause?: NodeId;
  /** What can be opened to see it. */
  opens?: "rows";
  /** For a finding of an audit, its cell. `file` is the SHA-256 of the workbook. */
  cell?: { file: string; sheet: string; ref: string };
}

export type Doubt = Omit<Caution, "evidence">;

/** The last acceptance, which may have lapsed. */
export function lastAcceptance(workspace: Workspace, { node, id }: Caution): Acceptance | undefined {
  const holder = findNode(workspace, node);
  return isTableNode(holder) ? holder.acceptances?.find(({ caution }) => caution === id) : undefined;
}

export function isOpen(workspace: Workspace, caution: Caution): boolean {
  return lastAcceptance(workspace, caution)?.evidence !== caution.evidence;
}
