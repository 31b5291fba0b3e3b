import { allChecks } from "../../../model/checks/list.ts";
import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { isReadable } from "../../../model/kinds.ts";
import { getNode, type Cell, type Node, type Source } from "../../../model/workspace.ts";
import type { ExactTexts } from "../shared/exact-sql.ts";
import { leftOut, leftOutSentences, otherResults } from "../shared/left-out.ts";
import { shellObstacle } from "./shell-text.ts";

export interface ScriptPlan {
  analysis: Analysis;
  exact: ExactTexts;
  sources: Source[];
  /** Each comes after its inputs. */
  fresh: Cell[];
  /** These may fail, so they come last. */
  stale: Cell[];
  notCarried: string[];
}

export function planScript(analysis: Analysis, exact: ExactTexts): ScriptPlan {
  const { workspace, graph } = analysis;
  const reasons = leftOut(analysis, (node) => obstacle(analysis, node));
  const kept = graph.order.filter((id) => !reasons.has(id)).map((id) => getNode(workspace, id));
  const cells = kept.filter((node) => node.kind === "cell");
  const isFresh = ({ id }: Cell): boolean => statusOf(analysis, id).state === "fresh";
  const stale = cells.filter((cell) => !isFresh(cell));
  const notCarried = [
    ...leftOutSentences(workspace, reasons),
    ...stale.map(({ name }) => `${name} is stale, so the script may fail there, or give other rows than Whence shows.`),
    ...exact.refused,
    ...cells.flatMap(otherResults),
    ...workspace.nodes
      .filter((node) => !isReadable(node))
      .map(({ kind, name }) => `The ${kind} ${name} is not in the script.`),
  ];
  if (allChecks(workspace).length > 0)
    notCarried.push("Checks and grains are not in the script, so nothing stops it on bad data.");
  if (workspace.notes.length > 0) notCarried.push("Notes are not in the script.");
  notCarried.push("The original files, charts, limitations, the Plan and the run history stay in Whence.");
  const sources = kept.filter((node) => node.kind === "source");
  return { analysis, exact, sources, fresh: cells.filter(isFresh), stale, notCarried };
}

function obstacle(analysis: Analysis, node: Node): string | undefined {
  const status = statusOf(analysis, node.id);
  if (status.state === "failed" || status.state === "blocked") return status.reason;
  return node.kind === "cell" ? shellObstacle(node.sql) : undefined;
}
