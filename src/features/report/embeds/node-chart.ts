import { FIRST_PAGE_ROWS, readPage } from "../../../core/rows.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { Refusal } from "../../../model/refusal.ts";
import { MAX_CHART_ROWS, type ChartData } from "../../../model/report/chart-data.ts";
import { getNode, type NodeId } from "../../../model/workspace.ts";
import { guessChart } from "./chart-guess.ts";

/** All the rows of a source, or of a cell's last result. */
export async function readChartData(snapshot: Snapshot, node: NodeId): Promise<ChartData> {
  const { columns, rows, rowCount } = await readPage(snapshot, node, 0, MAX_CHART_ROWS);
  if (rows.length < rowCount) throw new Refusal("too-many-rows", "There are too many rows for a chart. Group them.");
  return { node, columns, rows, rowids: rows.map((_, rowid) => rowid) };
}

/** Gives a node the chart that its columns and rows suggest, unless it has one. */
export async function addGuessedChart(session: Session, id: NodeId): Promise<void> {
  session.assertWritable();
  const first = await readPage(session.snapshot, id, 0, FIRST_PAGE_ROWS);
  const isPartial = first.rows.length < first.rowCount && first.rowCount <= MAX_CHART_ROWS;
  const chart = guessChart(first.columns, (isPartial ? await readChartData(session.snapshot, id) : first).rows);
  const node = getNode(session.workspace, id);
  if ("chart" in node && node.chart) return;
  if (!chart) {
    const needs = "A chart needs a column of numbers, and another column to set them against";
    throw new Refusal("no-chart", `${needs}. ${node.name} has no such pair. Select both in a cell, and chart that.`);
  }
  session.edit({ kind: "annotate", node: id, changes: { chart } });
}
