import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { referencesOf } from "../../../model/graph/references.ts";
import { isDerived, isTableNode, isVariable } from "../../../model/kinds.ts";
import { findByName, getNode, type Cell, type Node, type NodeId, type Workspace } from "../../../model/workspace.ts";
import { wordSet } from "../../../sql/keywords.ts";
import { checkSingleQuery } from "../../../sql/statements/single-query.ts";
import { tokenize } from "../../../sql/tokens.ts";

/** Why Whence would not hand the SQL to its own engine, and so hands it to no other. */
export function queryObstacle(workspace: Workspace, cell: Cell): string | undefined {
  const checked = checkSingleQuery(cell.sql);
  if (!checked.ok) return checked.message;
  // DuckDB would give NULL, and with it a wrong figure that looks right.
  const unknown = referencesOf(cell).parameters.find(({ name }) => !isVariable(findByName(workspace, name)));
  return unknown && `There is no parameter called ${unknown.name}.`;
}

/** The sources and cells that an export cannot hold, each with the reason. What reads one of them goes with it. */
export function leftOut(
  analysis: Analysis,
  ownObstacle: (node: Node) => string | undefined = () => undefined,
): Map<NodeId, string> {
  const { workspace, graph } = analysis;
  const reasons = new Map<NodeId, string>();
  function obstacle(node: Node): string | undefined {
    if (!isTableNode(node)) return undefined;
    if (!isDerived(node)) return ownObstacle(node);
    const status = statusOf(analysis, node.id);
    if (status.state === "failed" && status.why !== "error") return status.reason;
    const missing = graph.inputs.get(node.id)?.find((id) => reasons.has(id));
    if (missing) return `It reads ${getNode(workspace, missing).name}, which is left out.`;
    return queryObstacle(workspace, node) ?? ownObstacle(node);
  }
  for (const id of graph.order) {
    const reason = obstacle(getNode(workspace, id));
    if (reason !== undefined) reasons.set(id, reason);
  }
  return reasons;
}

export function leftOutSentences(workspace: Workspace, reasons: ReadonlyMap<NodeId, string>): string[] {
  return Array.from(reasons, ([id, reason]) => `${getNode(workspace, id).name} is left out. ${reason.split("\n")[0]}`);
}

const ZONED = wordSet("timestamptz timetz to_timestamp make_timestamptz timezone zone");

/** Why a cell can give other rows in a native DuckDB than it gives here. */
export function otherResults(cell: Cell): string[] {
  const remarks: string[] = [];
  if (referencesOf(cell).isRandom) remarks.push(`${cell.name} uses randomness, so its rows will differ.`);
  if (tokenize(cell.sql).some(({ key }) => ZONED.has(key))) {
    remarks.push(`${cell.name} uses time zones. Whence works in UTC, and DuckDB in the computer's own zone.`);
  }
  return remarks;
}

/** A whole workspace, in the form that another tool takes. */
export interface ExportedFile {
  blob: Blob;
  fileName: string;
  /** Whole sentences: what was left out, or means something else there. */
  notCarried: string[];
}
