import { embedsOf } from "../graph/references.ts";
import { tableOf, type TableNode } from "../kinds.ts";
import { Refusal } from "../refusal.ts";
import {
  bindColumn,
  bindColumns,
  bindParameter,
  bindTableNode,
  bindTests,
  bindValues,
  type RowsEmbed,
} from "../report/binding.ts";
import { chartProblem } from "../report/chart-data.ts";
import { dimensionsOf, marksOf, otherValueOf, type Embed } from "../report/embed.ts";
import type { Column } from "../table.ts";
import type { Report } from "../workspace.ts";
import type { Analysis } from "./freshness.ts";

/** The first fault that shows without reading any rows. `analysis.statuses` must hold the report's inputs already. */
export function reportProblem(analysis: Analysis, report: Report): string | undefined {
  const seen = new Set<string>();
  for (const part of embedsOf(report)) {
    if (seen.has(part.source)) continue;
    seen.add(part.source);
    const problem = part.embed ? embedProblem(analysis, part.embed) : part.problem;
    if (problem !== undefined) return problem;
  }
  return undefined;
}

function embedProblem(analysis: Analysis, embed: Embed): string | undefined {
  try {
    if (embed.kind !== "parameter") return rowsProblem(analysis, embed);
    bindParameter(analysis.workspace, embed.node, embed.format);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

function rowsProblem(analysis: Analysis, embed: RowsEmbed): string | undefined {
  const { workspace } = analysis;
  const other = otherValueOf(embed);
  for (const value of other ? [embed, { ...embed, ...other }] : [embed]) {
    const { node, columns } = bindFresh(analysis, value.node);
    const conditions = [value, ...marksOf(value)].flatMap(({ where }) => where);
    bindValues(workspace, conditions);
    if (!columns) continue;
    bindColumns(node, columns, value);
    bindTests(workspace, node, columns, conditions);
    if (value.kind === "table") for (const name of value.total?.columns ?? []) bindColumn(node, columns, name);
    // The number of rows is not known yet, so one stands in for it.
    if (value.kind === "chart") return chartProblem(value.chart, columns, 1);
  }
  for (const dimension of dimensionsOf(embed)) {
    if ("parameter" in dimension) bindParameter(workspace, dimension.parameter);
    if (dimension.node === undefined) continue;
    const { node, columns } = bindFresh(analysis, dimension.node);
    if (columns && dimension.block === undefined) bindColumn(node, columns, dimension.column);
  }
  return undefined;
}

/** The columns of a result that is not fresh say nothing about those of the next run. */
function bindFresh({ workspace, outcomes, statuses }: Analysis, name: string): { node: TableNode; columns?: Column[] } {
  const node = bindTableNode(workspace, name);
  return { node, columns: statuses.get(node.id)?.state === "fresh" ? tableOf(node, outcomes)?.columns : undefined };
}
