import type { Snapshot } from "../../../core/snapshot.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { verdictOf } from "../../../model/freshness/verdict.ts";
import { isTableNode } from "../../../model/kinds.ts";
import type { Cell, Node, NodeId } from "../../../model/workspace.ts";
import { causeOf, type Relation, type Relations } from "../../trace/contributions/relations.ts";

/** A `Caution` while its rows are in the engine. */
export interface Finding {
  message: string;
  columns?: number[];
  cause?: NodeId;
  /** Tells it from the cell's other findings of its kind. It names nodes by their ids. */
  subject: string;
  rows?: { of: Relation; set: RowSet; marked?: number[] };
  /** How grave it is, where the rows do not tell. */
  extent?: number;
}

export type Found = Omit<Finding, "subject">;

/** A part of a query that cannot be taken apart has no finding. */
export function unlessUntraceable<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => void causeOf(error));
}

export interface Finder {
  /** Whether the tables above the cell are read too. */
  readsAbove: boolean;
  /** Goes by the SQL and the types, so that most cells cost no query. */
  applies(snapshot: Snapshot, cell: Cell): boolean;
  find(relations: Relations, result: Relation, analysis: Analysis): Promise<Finding[]>;
}

/** What a person calls a relation: "orders", or "paid in summary" for a CTE. */
export function nameOfRelation({ name, isPart, owner }: Relation): string {
  return isPart ? `${name === "subquery" ? "a subquery" : name} in ${owner.node.name}` : name;
}

/** The tables in which a check on the node finds some of its values missing. That needs no caution as well. */
export function knownToLack(analysis: Analysis, node: Node): NodeId[] {
  if (!isTableNode(node)) return [];
  return (node.checks ?? []).flatMap((check) =>
    check.rule.kind === "relationship" && verdictOf(analysis, node, check).state === "failed" ? [check.rule.node] : [],
  );
}
