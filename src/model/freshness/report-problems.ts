import { embedsOf } from "../graph/references.ts";
import { tableOf } from "../kinds.ts";
import { Refusal } from "../refusal.ts";
import { bindColumns, bindParameter, bindTableNode, bindTests, bindValues } from "../report/binding.ts";
import { chartProblem } from "../report/chart-data.ts";
import type { Embed } from "../report/embed.ts";
import type { Report } from "../workspace.ts";
import type { Analysis } from "./freshness.ts";

/** The first fault that shows without reading any rows. `analysis.statuses` must hold the report's inputs already. */
export function reportProblem(analysis: Analysis, report: Report): string | undefined {
  for (const part of embedsOf(report)) {
    const problem = part.embed ? embedProblem(analysis, part.embed) : part.problem;
    if (problem !== undefined) return problem;
  }
  return undefined;
}

function embedProblem({ workspace, outcomes, statuses }: Analysis, embed: Embed): string | undefined {
  try {
    if (embed.kind === "parameter") bindParameter(workspace, embed.node, embed.format);
    else {
      const node = bindTableNode(workspace, embed.node);
      bindValues(workspace, embed.where);
      const columns = tableOf(node, outcomes)?.columns;
      // The columns of a result that is not fresh say nothing about those of the next run.
      if (!columns || statuses.get(node.id)?.state !== "fresh") return undefined;
      bindColumns(node, columns, embed);
      bindTests(workspace, node, columns, embed.where);
      // The number of rows is not known yet, so one stands in for it.
      if (embed.kind === "chart") return chartProblem(embed.chart, columns, 1);
    }
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
